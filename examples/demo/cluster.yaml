# An invented cluster, cut down to what the checks read. A uid marks an object as observed rather than declared.
apiVersion: v1
kind: Namespace
metadata: { name: ledger-ops, uid: ledger-ops }
---
apiVersion: v1
kind: Namespace
metadata: { name: mesh-ops, uid: mesh-ops }
---
apiVersion: v1
kind: Namespace
metadata: { name: shop, uid: shop }
---
apiVersion: v1
kind: Namespace
metadata: { name: billing, uid: billing }
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: { name: ledger, namespace: ledger-ops, uid: ledger-subscription }
spec: { name: ledger, source: partners, sourceNamespace: olm, installPlanApproval: Manual }
status: { installedCSV: ledger.v2.1.0 }
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: { name: ledger, namespace: ledger-ops, uid: ledger-group }
spec:
  targetNamespaces: [shop, billing]
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: ledger.v2.1.0
  namespace: ledger-ops
  uid: ledger-csv
  annotations:
    olm.skipRange: '<2.1.0'
spec:
  version: 2.1.0
  installModes:
    - { type: MultiNamespace, supported: true }
  customresourcedefinitions:
    owned:
      - { name: books.ledger.example.com, kind: Book }
status: { phase: Succeeded }
---
# Someone's debugging pod, which can use the operator's service account.
apiVersion: v1
kind: Pod
metadata:
  name: toolbox
  namespace: ledger-ops
  uid: toolbox
  labels: { app.kubernetes.io/name: toolbox }
spec:
  containers:
    - name: shell
      image: registry.example.com/toolbox:latest
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
status: { phase: Running, conditions: [{ type: Ready, status: 'True' }] }
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: { name: mesh, namespace: mesh-ops, uid: mesh-subscription }
spec: { name: mesh, source: partners, sourceNamespace: olm, installPlanApproval: Manual }
status: { installedCSV: mesh.v0.9.3 }
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: { name: mesh, namespace: mesh-ops, uid: mesh-group }
spec:
  targetNamespaces: [shop]
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: mesh.v0.9.3
  namespace: mesh-ops
  uid: mesh-csv
  annotations:
    olm.skipRange: '<0.9.3'
spec:
  version: 0.9.3
  installModes:
    - { type: AllNamespaces, supported: true }
status:
  phase: Failed
  reason: UnsupportedOperatorGroup
  message: SingleNamespace InstallModeType not supported, cannot configure to watch one namespace
---
apiVersion: ledger.example.com/v1
kind: Book
metadata:
  name: orders
  namespace: shop
  uid: orders
  labels:
    abacus.example.com/tier: gold
status:
  conditions:
    - { type: Ready, status: 'True', reason: Balanced, message: The book is balanced }
---
apiVersion: v1
kind: Event
metadata: { name: orders.1, namespace: shop, uid: orders-event }
involvedObject: { apiVersion: ledger.example.com/v1, kind: Book, name: orders, namespace: shop, uid: orders }
source: { component: ledger-controller }
type: Normal
reason: Balanced
message: Abacus balanced 214 entries
