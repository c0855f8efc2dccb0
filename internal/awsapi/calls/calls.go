// Package calls reads from AWS or an emulator without the SDK's clients. Commands make one or two calls
// to each of many services, whose clients would add minutes to every build of awslab.
package calls

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"k8s-lab.local/awslab/internal/awsapi"
)

// api says how a service is called.
type api struct {
	// signing is the service's name in a signature, if that is not its own.
	signing string
	// version is set for a service that takes forms, and target for one that takes JSON. The others take paths.
	version, target string
	// pages has "Field>Parameter" for each field of an answer that leads to its next page.
	pages string
}

const (
	nextToken  = "NextToken>NextToken nextToken>nextToken"
	nextTable  = "LastEvaluatedTableName>ExclusiveStartTableName"
	nextRecord = "NextRecordName>name NextRecordType>type NextRecordIdentifier>identifier"
)

var apis = map[string]api{
	"apigateway":       {pages: "position>position"},
	"cloudwatch":       {signing: "monitoring", version: "2010-08-01", pages: nextToken},
	"cloudwatchevents": {signing: "events", target: "1.1 AWSEvents", pages: nextToken},
	"cloudwatchlogs":   {signing: "logs", target: "1.1 Logs_20140328", pages: nextToken},
	"dynamodb":         {target: "1.0 DynamoDB_20120810", pages: nextTable + " " + nextToken},
	"ec2":              {version: "2016-11-15", pages: "nextToken>NextToken"},
	"ecr":              {target: "1.1 AmazonEC2ContainerRegistry_V20150921", pages: nextToken},
	"eks":              {pages: nextToken},
	"elasticache":      {version: "2015-02-02", pages: "Marker>Marker"},
	"iam":              {version: "2010-05-08", pages: "Marker>Marker"},
	"kinesis":          {target: "1.1 Kinesis_20131202", pages: nextToken},
	"kms":              {target: "1.1 TrentService", pages: "NextMarker>Marker"},
	"lambda":           {pages: "NextMarker>Marker"},
	"rds":              {version: "2014-10-31", pages: "Marker>Marker"},
	"route53":          {pages: "NextMarker>marker " + nextRecord},
	"s3":               {pages: "ContinuationToken>continuation-token"},
	"secretsmanager":   {target: "1.1 secretsmanager", pages: nextToken},
	"sfn":              {signing: "states", target: "1.0 AWSStepFunctions", pages: nextToken},
	"sns":              {version: "2010-03-31", pages: nextToken},
	"sqs":              {target: "1.0 AmazonSQS", pages: nextToken},
	"sts":              {version: "2011-06-15"},
	"ssm":              {target: "1.1 AmazonSSM", pages: nextToken},

	"resourcegroupstaggingapi": {
		signing: "tagging", target: "1.1 ResourceGroupsTaggingAPI_20170126", pages: "PaginationToken>PaginationToken",
	},
}

// Knows reports whether a service can be called.
func Knows(service string) bool {
	_, known := apis[service]
	return known
}

// Refusal is the answer to a call that is not served or not allowed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

var absent = regexp.MustCompile(`NotFound|NoSuch`)

// Pages makes a call, such as "ListRolePolicies" or "/{Name}?versioning", and returns each page of its answer.
// It returns none for something that does not exist.
func Pages(ctx context.Context, cfg aws.Config, service, action string, parameters url.Values) (pages []any, _ error) {
	for more := true; more; {
		page, err := call(ctx, cfg, service, action, parameters)
		if page == nil {
			return pages, err
		}
		pages, more = append(pages, page), false
		for entry := range strings.FieldsSeq(apis[service].pages) {
			field, parameter, _ := strings.Cut(entry, ">")
			for _, value := range Descend(page, field) {
				token := fmt.Sprint(value)
				if token != "" && token != parameters.Get(parameter) {
					parameters.Set(parameter, token)
					more = true
				}
			}
		}
	}
	return pages, nil
}

func call(ctx context.Context, cfg aws.Config, service, action string, parameters url.Values) (any, error) {
	signing := cmp.Or(apis[service].signing, service)
	endpoint, who := fmt.Sprintf("https://%s.%s.%s", signing, cfg.Region, awsapi.Domain(cfg.Region)), "AWS"
	if cfg.BaseEndpoint != nil {
		endpoint, who = *cfg.BaseEndpoint, "the emulator"
	}
	request, body, err := apis[service].request(ctx, endpoint, action, parameters)
	if err != nil {
		return nil, err
	}
	keys, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(body))
	request.Header.Set("X-Amz-Content-Sha256", hash)
	if err := v4.NewSigner().SignHTTP(ctx, keys, request, hash, signing, cfg.Region, time.Now()); err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	status := response.StatusCode
	switch {
	case err != nil:
		return nil, err
	case status >= 400 && absent.MatchString(response.Header.Get("X-Amzn-Errortype")+string(data)):
		return nil, nil //nolint:nilnil // what does not exist has no page
	case status >= http.StatusBadGateway:
		return nil, fmt.Errorf("%s answers %s", endpoint, response.Status)
	case status >= 300:
		return nil, Refusal(fmt.Sprintf("%s answers %s with %s", who, action, response.Status))
	}
	var value any
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		var root element
		err = xml.Unmarshal(data, &root)
		value = root.value()
	} else if len(data) > 0 {
		err = json.Unmarshal(data, &value)
	}
	result := Descend(value, action+"Result")
	if len(result) == 1 {
		value = result[0]
	}
	return value, err
}

func (a api) request(
	ctx context.Context, endpoint, action string, parameters url.Values,
) (*http.Request, []byte, error) {
	method, path, header := http.MethodPost, "/", http.Header{}
	var body []byte
	switch {
	case a.version != "":
		parameters.Set("Action", action)
		parameters.Set("Version", a.version)
		body = []byte(parameters.Encode())
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	case a.target != "":
		fields := map[string]json.RawMessage{}
		for name := range parameters {
			// A number or a list is written as JSON already.
			if jsonParameters[name] {
				fields[name] = []byte(parameters.Get(name))
			} else {
				fields[name], _ = json.Marshal(parameters.Get(name)) //nolint:errchkjson // only a string
			}
		}
		var err error
		body, err = json.Marshal(fields)
		if err != nil {
			return nil, nil, err
		}
		version, target, _ := strings.Cut(a.target, " ")
		header.Set("Content-Type", "application/x-amz-json-"+version)
		header.Set("X-Amz-Target", target+"."+action)
	default:
		method, path = http.MethodGet, strings.TrimSuffix(action+"?"+parameters.Encode(), "?")
		header.Set("Accept", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, endpoint+path, bytes.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, body, err
}

var jsonParameters = map[string]bool{
	"MaxResults": true, "Limit": true, "AttributeNames": true, "TagFilters": true, "startTime": true,
}
