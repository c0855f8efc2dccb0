#!/bin/sh
# What one would script by hand: baseline.sh FOLDER CHART
set -eu
cd "$1"
apply() { kubectl apply --server-side -f "$1"; }
wait_for() { kubectl wait --timeout=5m "$@"; }

helm install crossplane "$2" --namespace crossplane-system --create-namespace --values values.yaml --wait
apply 1-emulator.json
wait_for --for=condition=Available --namespace localstack deployment/localstack
wait_for --for=condition=Available --namespace awslab-ingress deployment/traefik
apply 2-mirror.json
apply 2-runtime.json
apply 3-packages.json
wait_for --for=condition=Healthy -f 3-packages.json
wait_for --for=create --for=condition=Established crd/buckets.s3.aws.m.upbound.io crd/clusterproviderconfigs.aws.m.upbound.io
apply 4-configs.json
wait_for --for=condition=Established xrd --all
apply bucket.yaml
wait_for --for=condition=Ready -f bucket.yaml
