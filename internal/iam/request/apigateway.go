package request

import (
	"net/http"
	"net/url"
	"strings"
)

// readAPIGateway reads a call that manages APIs. Its action is its method, and its resource is its path.
func (in *reading) readAPIGateway() error {
	in.protocol = restJSON
	in.Operation = in.methodAndPath()
	if err := in.readJSON(); err != nil {
		return err
	}
	method := in.request.Method
	path, isVersion2 := strings.CutPrefix(in.request.URL.Path, "/v2/")
	path = "/" + strings.Trim(path, "/")
	in.readTags()
	if target, isTags := strings.CutPrefix(path, "/tags/"); isTags {
		in.need(method, in.apiTagsARN(target))
		return nil
	}
	in.need(method, in.apiARN(path))
	if in.tagged && method == http.MethodPost {
		tagging := http.MethodPut
		if isVersion2 {
			tagging = http.MethodPost
		}
		in.need(tagging, in.apiTagsARN(in.apiARN(path+"/*")))
	}
	in.needAPIExtras(path)
	return nil
}

func (in *reading) apiARN(path string) string { return in.arnIn("apigateway", in.Region, "", path) }

// apiTagsARN has the ARN of what is tagged, escaped.
func (in *reading) apiTagsARN(target string) string {
	return in.apiARN("/tags/" + strings.ReplaceAll(url.QueryEscape(target), "%2A", "*"))
}

var apiRoleFields = []string{
	"credentials", "credentialsArn", "authorizerCredentials", "authorizerCredentialsArn", "cloudwatchRoleArn",
}

// needAPIExtras adds what it takes to set a role or an API's policy.
func (in *reading) needAPIExtras(path string) {
	for _, field := range apiRoleFields {
		// Credentials may also be a pattern that stands for the caller's own.
		if role := in.setting(field); strings.Contains(role, ":role/") {
			in.passRoles("apigateway", role)
		}
	}
	if in.setting("policy") == "" || firstSegment(path) != "restapis" {
		return
	}
	if path == "/restapis" {
		path += "/*"
	}
	in.need("UpdateRestApiPolicy", in.apiARN(path))
}

// setting is the value that a create or a patch gives a field.
func (in *reading) setting(field string) string {
	for _, patch := range in.fields.objects("patchOperations") {
		if patch.text("path") == "/"+field {
			return patch.text("value")
		}
	}
	return in.fields.text(field)
}
