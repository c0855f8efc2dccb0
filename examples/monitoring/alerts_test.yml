# promtool test rules examples/monitoring/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy stack is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="crossplane",instance="s3"}', values: 1x60}
      - {series: 'crossplane_managed_resource_exists{gvk="Bucket"}', values: 3x60}
      - {series: 'crossplane_managed_resource_synced{gvk="Bucket"}', values: 2x5 3x55}
      - {series: 'crossplane_managed_resource_ready{gvk="Bucket"}', values: 2x20 3x40}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}
  - name: each fault fires
    interval: 1m
    input_series:
      - {series: 'up{job="crossplane",instance="s3"}', values: 0x20}
      - {series: 'crossplane_managed_resource_exists{gvk="Bucket"}', values: 3x60}
      - {series: 'crossplane_managed_resource_synced{gvk="Bucket"}', values: 1x60}
      - {series: 'crossplane_managed_resource_ready{gvk="Bucket"}', values: 2x60}
    alert_rule_test:
      - alertname: CrossplanePodDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: crossplane, instance: s3}
            exp_annotations: {summary: s3 does not answer; run awslab status}
      - alertname: CrossplaneAbsent
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: crossplane}
            exp_annotations: {summary: No Crossplane pod is scraped; run awslab status}
      - alertname: ManagedResourcesFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, gvk: Bucket}
            exp_annotations: {summary: 2 of Bucket cannot sync; run awslab status}
      - alertname: ManagedResourcesNotReady
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, gvk: Bucket}
            exp_annotations: {summary: 1 of Bucket are not ready; run awslab status}
