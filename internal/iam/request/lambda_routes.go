package request

const aFunction = "/functions/{FunctionName}"

var lambdaRoutes = routes{
	at("/2015-03-31"+aFunction+"/invocations", "POST Invoke"),
	at("/2014-11-13"+aFunction+"/invoke-async", "POST InvokeAsync"),
	at("/2021-11-15"+aFunction+"/response-streaming-invocations", "POST InvokeWithResponseStream"),

	at("/2015-03-31/functions", "GET ListFunctions POST CreateFunction"),
	at("/2015-03-31"+aFunction, "GET GetFunction DELETE DeleteFunction"),
	at("/2015-03-31"+aFunction+"/code", "PUT UpdateFunctionCode"),
	at("/2015-03-31"+aFunction+"/configuration", "GET GetFunctionConfiguration PUT UpdateFunctionConfiguration"),
	at("/2015-03-31"+aFunction+"/versions", "GET ListVersionsByFunction POST PublishVersion"),
	at("/2015-03-31"+aFunction+"/aliases", "GET ListAliases POST CreateAlias"),
	at("/2015-03-31"+aFunction+"/aliases/{Name}", "GET GetAlias PUT UpdateAlias DELETE DeleteAlias"),
	at("/2015-03-31"+aFunction+"/policy", "GET GetPolicy POST AddPermission"),
	at("/2015-03-31"+aFunction+"/policy/{StatementId}", "DELETE RemovePermission"),
	at("/2017-10-31"+aFunction+"/concurrency", "PUT PutFunctionConcurrency DELETE DeleteFunctionConcurrency"),
	at("/2019-09-30"+aFunction+"/concurrency", "GET GetFunctionConcurrency"),
	at("/2019-09-30"+aFunction+"/provisioned-concurrency?List", "GET ListProvisionedConcurrencyConfigs"),
	at("/2019-09-30"+aFunction+"/provisioned-concurrency", `GET GetProvisionedConcurrencyConfig
		PUT PutProvisionedConcurrencyConfig DELETE DeleteProvisionedConcurrencyConfig`),
	at("/2019-09-25"+aFunction+"/event-invoke-config", `GET GetFunctionEventInvokeConfig PUT PutFunctionEventInvokeConfig
		POST UpdateFunctionEventInvokeConfig DELETE DeleteFunctionEventInvokeConfig`),
	at("/2019-09-25"+aFunction+"/event-invoke-config/list", "GET ListFunctionEventInvokeConfigs"),
	at("/2020-06-30"+aFunction+"/code-signing-config", `GET GetFunctionCodeSigningConfig PUT PutFunctionCodeSigningConfig
		DELETE DeleteFunctionCodeSigningConfig`),
	at("/2021-07-20"+aFunction+"/runtime-management-config",
		"GET GetRuntimeManagementConfig PUT PutRuntimeManagementConfig"),
	at("/2021-10-31"+aFunction+"/url", `GET GetFunctionUrlConfig POST CreateFunctionUrlConfig PUT UpdateFunctionUrlConfig
		DELETE DeleteFunctionUrlConfig`),
	at("/2021-10-31"+aFunction+"/urls", "GET ListFunctionUrlConfigs"),
	at("/2024-08-31"+aFunction+"/recursion-config", "GET GetFunctionRecursionConfig PUT PutFunctionRecursionConfig"),
	at("/2025-11-30"+aFunction+"/function-scaling-config", "GET GetFunctionScalingConfig PUT PutFunctionScalingConfig"),

	at("/2015-03-31/event-source-mappings", "GET ListEventSourceMappings POST CreateEventSourceMapping"),
	at("/2015-03-31/event-source-mappings/{UUID}",
		"GET GetEventSourceMapping PUT UpdateEventSourceMapping DELETE DeleteEventSourceMapping"),

	at("/2018-10-31/layers?find", "GET GetLayerVersionByArn"),
	at("/2018-10-31/layers", "GET ListLayers"),
	at("/2018-10-31/layers/{LayerName}/versions", "GET ListLayerVersions POST PublishLayerVersion"),
	at("/2018-10-31/layers/{LayerName}/versions/{Version}", "GET GetLayerVersion DELETE DeleteLayerVersion"),
	at("/2018-10-31/layers/{LayerName}/versions/{Version}/policy",
		"GET GetLayerVersionPolicy POST AddLayerVersionPermission"),
	at("/2018-10-31/layers/{LayerName}/versions/{Version}/policy/{StatementId}", "DELETE RemoveLayerVersionPermission"),

	at("/2020-04-22/code-signing-configs", "GET ListCodeSigningConfigs POST CreateCodeSigningConfig"),
	at("/2020-04-22/code-signing-configs/{Arn}",
		"GET GetCodeSigningConfig PUT UpdateCodeSigningConfig DELETE DeleteCodeSigningConfig"),
	at("/2020-04-22/code-signing-configs/{Arn}/functions", "GET ListFunctionsByCodeSigningConfig"),

	at("/2017-03-31/tags/{Arn}", "GET ListTags POST TagResource DELETE UntagResource"),
	at("/2016-08-19/account-settings", "GET GetAccountSettings"),
}
