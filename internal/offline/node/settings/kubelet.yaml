apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: {{.PKI}}/ca.crt}}
cgroupDriver: cgroupfs
clusterDNS: [{{.Address}}]
clusterDomain: cluster.local
resolvConf: ""
failSwapOn: false
oomScoreAdj: 0
volumePluginDir: /var/lib/kubelet/flex
# The machine's disk and memory are not the node's to manage.
evictionHard: {memory.available: 0%, nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
# Images come from the node itself.
serializeImagePulls: false
registryPullQPS: 0
# A change, such as becoming Ready, is reported soon. With none, the default interval holds.
nodeStatusUpdateFrequency: 2s
nodeStatusReportFrequency: 5m
