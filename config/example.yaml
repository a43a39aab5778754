# yaml-language-server: $schema=config.schema.json
# Every key of a config, each with an example value. All are optional. Flags win over the file.
apiVersion: kube-certify/v1

# default, tenant, strict, operator, hardened, cis, nsa, non-telco, telco, far-edge or extended
profile: default

# Check expressions that adjust the profile. Quote one that starts with "!".
checks:
  mandatory: [pod-security-restricted] # these run, and decide the verdict
  advisory: [images-indirect-pinned] # these run, and do not decide it
  skip: [events-message-quality] # these are reported as skipped

targets:
  namespaces: [shop, till] # without any: all in files, and in a cluster the context's or, with -A, all
  excludeNamespaces: ['kube-*']
  selector: app.kubernetes.io/part-of=shop # on the subjects' own or their pod template's labels
  release: shop # only the objects of this Helm release
  podSelectors: [tier=web, tier=api] # only workloads whose pods match one of these, and those of operators
  operatorSelectors: [team=shop] # only operators whose own labels match one of these
  excludeServices: ['debug-*']
  clusterKinds: [Node] # cluster-scoped kinds that are subjects though the run is limited to namespaces
  crdSuffixes: [shop.example.com] # CRDs whose names end so are subjects too

operators:
  allowedInstallModes: [SingleNamespace, MultiNamespace]
  maxCatalogBundles: 1000 # this is the default

tenancy:
  namespaces: [shop] # default: every target namespace
  operators: [] # those that OLM did not install, such as {namespace: shop, deployment: ledger, targets: [till]}

labels:
  required: [app.kubernetes.io/name] # this is the default
  retiredDomains: [{ from: fabric.corp.example.com, to: fabric.example.io }]
  ownership: [fabric.example.io/engine] # keys that claim that a controller owns the object

wording:
  retiredTerms: [{ from: skylark, to: tuner }]
  allow: ['SKYLARK_*'] # case-sensitive; * is any run of non-blank characters

images:
  allowedRegistries: [registry.example.com, quay.io/team]
  floatingTags: [latest, main, master, stable, edge, nightly, dev] # this is the default; * is any run of characters
  readRegistries: false # true asks the registries about images, as --registries does
  platforms: [linux/amd64, linux/arm64] # what every image is built for
  mirrors: [{ from: docker.io, to: mirror.example.com/hub }]
  signatures: [{ images: 'registry.example.com/shop/*', key: cosign.pub }]

# What every workload must have.
placement:
  tolerations: ['infra=true:NoSchedule', 'maintenance:NoExecute:3600'] # key[=value]:effect[:seconds]
  nodeSelector: { node-role.kubernetes.io/infra: '' }

ports:
  extraProtocols: [mqtt] # what a port's name may start with, besides the usual protocols

helm:
  skipReleases: [monitoring]

inputs:
  exclude: ['**/scratch/**'] # these paths count as out of scope
  include: [examples/prod] # these are judged although they look like fixtures or examples

kubernetes:
  version: '1.34' # in a cluster, the default is the server's
  apiVersions: [monitoring.coreos.com/v1] # further APIs that the target serves
  crds: [] # files or folders with CRDs to validate custom resources with, such as ./crds

# How to render each chart. With a name, it is the local copy of a chart that a HelmRelease or Application names.
charts:
  # - { path: charts/shop, release: shop, namespace: shop, values: [charts/shop/prod.yaml], set: [replicas=3] }
  # - { name: podinfo, path: vendor/podinfo }

# Charts and kustomizations that are deployed together, and so are judged together.
units:
  # - { name: prod, paths: [apps/prod, infrastructure/prod] }

# Where another repository's content is: a local path, or a mirror for --fetch.
sources:
  # - { url: 'https://git.example.com/platform.git', path: ../platform }
  # - { url: 'oci://ghcr.io/vendor', mirror: 'oci://mirror.example.com/vendor' }

# Stand-ins for the Flux variables that come from a Secret. The report shows them.
variables: { DOMAIN: example.com }

# The clusters that an ApplicationSet's cluster generator finds.
clusters:
  - { name: prod, server: 'https://prod.example.com', project: shop, labels: { env: prod }, annotations: {} }

fetch:
  allow: [charts.example.com, '*.example.org'] # without any, --fetch may contact every host that the input names

# Where a custom kind keeps its pod templates. An empty list means that it has none.
workloads:
  - { group: example.com, kind: Runner, templates: [spec.pod] }

# check and reason are required. The keys from kind to unit narrow a waiver, and take * and ?.
waivers:
  - check: images-digest-pinned
    kind: Deployment
    namespace: shop
    name: legacy-*
    container: main
    path: '*.image'
    unit: '*/prod'
    reason: The vendor publishes tags only.
    expires: 2030-03-31
    owner: Storefront team
    ticket: SEC-114

# What may stay unseen in a certified run. reason is required, and the other keys narrow it.
acceptUnseen:
  - kind: HelmRelease
    namespace: apps
    name: vendor-*
    file: apps/**
    unit: '*/prod'
    reason: The vendor's pipeline certifies its charts.
    expires: 2030-03-31

# Frameworks whose checks join the run as mandatory: cis, nsa, a file such as ./ours.yaml, or the framework itself.
frameworks:
  - id: shop
    title: The shop's own standard
    controls: [{ id: '1', title: Images are pinned, checks: [images-digest-pinned] }]

# What people have confirmed of the controls that no check decides.
attestations:
  - framework: cis
    control: '5.3.1'
    statement: Cilium enforces NetworkPolicies on every Node.
    by: Platform team
    date: 2026-10-01
    expires: 2030-03-31

# Files or folders with ValidatingAdmissionPolicies to run as checks, such as ./policies
policies: []

# Modules with your own checks, relative to this file, such as ./checks/our-rules.js. They need --config.
plugins: []

# Settings for the checks of plugins, under each check's id, such as team-on-call: {exempt: [sandbox]}
pluginSettings: {}
