package awsapi

var cloudwatchKinds = service{"cloudwatch", []Kind{
	{Name: "MetricAlarm", Versions: toBeta2,
		Naming:    NameRule{min: 1, max: 255, letters: anyLetters},
		Terraform: Mapping{Type: "cloudwatch_metric_alarm", Fills: "alarm_name", Refs: "ok_actions>sns/Topic.arn"},
		Listing:   Listing{Call: "DescribeAlarms", Items: "MetricAlarms.member", Name: "{AlarmName}"}},
}}
