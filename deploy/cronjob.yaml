# Certifies the whole cluster every night. docs/access.md has the steps.
# Its rights come from: kube-certify rbac --all-namespaces | kubectl apply -f -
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
kind: CronJob
metadata:
  name: kube-certify
  namespace: kube-certify
  labels:
    app.kubernetes.io/name: kube-certify
spec:
  schedule: '17 3 * * *'
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      # Any verdict but "certified" fails the Job, and a second run would only repeat it.
      backoffLimit: 0
      activeDeadlineSeconds: 3600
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
              args: [run, --all-namespaces, --wait, 10m]
              # Reports go to kube-certify-results/ in here.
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
            # Use a PersistentVolumeClaim to keep the reports. The summary is in the pod's log either way.
            - name: work
              emptyDir: {}
