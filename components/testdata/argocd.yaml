# The shapes in Argo CD's manifests that the component adapts.
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}}
---
{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-server}
spec:
  template:
    spec:
      containers: [{name: server, image: example.com/cd:1}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: argocd-application-controller}
spec:
  template:
    spec:
      containers: [{name: controller, image: example.com/cd:1}]
