apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: {{.Address}}}
nodeRegistration: {name: {{.Hostname}}, criSocket: "unix:///run/containerd/containerd.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v{{.Version}}
certificatesDir: {{.PKI}}.new
encryptionAlgorithm: ECDSA-P256
certificateValidityPeriod: 87600h
networking: {serviceSubnet: {{.Services}}}
apiServer: {certSANs: [127.0.0.1]}
