package kube

// KeeperKind is that of the one composite that the catalog itself has. It switches off the expiry of retained tables.
const KeeperKind = "TableKeeper"

// Keepers is that kind's resource.
var Keepers = gvr("catalog.k8s-lab.local", "v1alpha1", "tablekeepers")
