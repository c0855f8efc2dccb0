# Prometheus rules. They expect the pods of crossplane-system under job "crossplane".
groups:
  - name: awslab
    rules:
      - alert: CrossplanePodDown
        expr: up{job="crossplane"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer; run awslab status"}
      - alert: CrossplaneAbsent
        expr: absent(up{job="crossplane"})
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No Crossplane pod is scraped; run awslab status"}
      - alert: ManagedResourcesFailing
        expr: sum by (gvk) (crossplane_managed_resource_exists - crossplane_managed_resource_synced) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} of {{ $labels.gvk }} cannot sync; run awslab status"}
      - alert: ManagedResourcesNotReady
        expr: sum by (gvk) (crossplane_managed_resource_exists - crossplane_managed_resource_ready) > 0
        # A database takes this long.
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} of {{ $labels.gvk }} are not ready; run awslab status"}
