// Package adopt writes manifests for resources that were made outside Kubernetes.
package adopt

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"k8s-lab.local/awslab/internal/awsapi"
)

// found is a resource in AWS.
type found struct {
	kind                       awsapi.Kind
	name, externalName, region string
}

type pager[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

func pages[Page, Options any](ctx context.Context, p pager[Page, Options], visit func(Page)) error {
	for p.HasMorePages() {
		page, err := p.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}

// list finds the resources of one service that can be adopted.
func list(ctx context.Context, cfg aws.Config, service string) (all []found, err error) {
	add := func(name, externalName, region string) {
		kind, _ := awsapi.FindKind(service, map[string]string{"s3": "Bucket", "dynamodb": "Table", "sqs": "Queue", "iam": "Role", "lambda": "Function"}[service])
		all = append(all, found{kind, name, externalName, region})
	}
	switch service {
	case "s3":
		client := s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true })
		err = pages(ctx, s3.NewListBucketsPaginator(client, &s3.ListBucketsInput{}), func(page *s3.ListBucketsOutput) {
			for _, b := range page.Buckets {
				add(*b.Name, *b.Name, aws.ToString(b.BucketRegion))
			}
		})
		for i := 0; i < len(all) && err == nil; i++ {
			var location *s3.GetBucketLocationOutput
			if location, err = client.GetBucketLocation(ctx, &s3.GetBucketLocationInput{Bucket: &all[i].name}); err == nil {
				all[i].region = cmp.Or(string(location.LocationConstraint), "us-east-1")
			}
		}
	case "dynamodb":
		err = pages(ctx, dynamodb.NewListTablesPaginator(dynamodb.NewFromConfig(cfg), &dynamodb.ListTablesInput{}), func(page *dynamodb.ListTablesOutput) {
			for _, name := range page.TableNames {
				add(name, name, cfg.Region)
			}
		})
	case "sqs":
		err = pages(ctx, sqs.NewListQueuesPaginator(sqs.NewFromConfig(cfg), &sqs.ListQueuesInput{MaxResults: aws.Int32(1000)}), func(page *sqs.ListQueuesOutput) {
			for _, url := range page.QueueUrls {
				add(path.Base(url), url, cfg.Region)
			}
		})
	case "iam":
		err = pages(ctx, iam.NewListRolesPaginator(iam.NewFromConfig(cfg), &iam.ListRolesInput{}), func(page *iam.ListRolesOutput) {
			for _, role := range page.Roles {
				if !strings.HasPrefix(*role.Path, "/aws-") {
					add(*role.RoleName, *role.RoleName, "")
				}
			}
		})
	case "lambda":
		err = pages(ctx, lambda.NewListFunctionsPaginator(lambda.NewFromConfig(cfg), &lambda.ListFunctionsInput{}), func(page *lambda.ListFunctionsOutput) {
			for _, function := range page.Functions {
				add(*function.FunctionName, *function.FunctionName, cfg.Region)
			}
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the resources of %s: %w", service, err)
	}
	return all, nil
}
