# Certifies the whole cluster once, for a fleet's report. docs/access.md has the steps.
# Its rights come from: kube-certify rbac --all-namespaces --profile cis | kubectl apply -f -
apiVersion: v1
kind: Namespace
metadata:
  name: kube-certify
  labels:
    app.kubernetes.io/name: kube-certify
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-certify
  namespace: kube-certify
  labels:
    app.kubernetes.io/name: kube-certify
---
apiVersion: batch/v1
kind: Job
metadata:
  name: kube-certify
  namespace: kube-certify
  labels:
    app.kubernetes.io/name: kube-certify
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kube-certify
    spec:
      serviceAccountName: kube-certify
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kube-certify
          # Replace this with your build of the Dockerfile, by digest.
          image: registry.example.com/kube-certify:0.3.0
          # The log holds nothing but the results, as a gzipped tar archive in base64.
          command:
            - sh
            - -c
            - |
              mkdir results
              kube-certify "$@" -o results > results/summary.txt 2>&1
              tar -czf - -C results . | base64
            - kube-certify
          args: [run, --all-namespaces, --profile, cis, --format, 'html,csv']
          workingDir: /work
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: work
              mountPath: /work
      volumes:
        - name: work
          emptyDir: {}
