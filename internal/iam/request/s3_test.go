package request

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/iam"
)

func TestTheSDKsCallsToS3InBothStylesOfAddress(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "s3.localhost:4566", "s3.localhost.localstack.cloud"} {
		s, ctx := newRefuser(t, "KEY"), t.Context()
		s.config.BaseEndpoint = new("http://" + host)
		c, b, k := s3.NewFromConfig(s.config), new("box"), new("a b+/../c%")
		const object = " s3:box/a b+/../c%"

		got := s.did(c.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b, Key: k})).needs("s3:GetObject" + object)
		got.is(http.StatusForbidden, "Forbidden")
		assert.Equal(t, []string{"s3:ListBucket s3:box"}, lines(*got.call.ToMiss))
		s.did(c.GetObject(ctx, &s3.GetObjectInput{Bucket: b, Key: k, VersionId: new("1")})).
			needs("s3:GetObjectVersion" + object + " s3:versionid=1")

		given := object + " s3:RequestObjectTag/k=v w s3:RequestObjectTagKeys=k s3:object-lock-legal-hold=ON" +
			" s3:x-amz-acl=private s3:x-amz-server-side-encryption=AES256"
		s.did(c.PutObject(ctx, &s3.PutObjectInput{
			Bucket: b, Key: k, Body: strings.NewReader("data"), Tagging: new("k=v+w"), ACL: "private",
			ServerSideEncryption: "AES256", ObjectLockLegalHoldStatus: "ON",
		})).needs("s3:PutObject"+given, "s3:PutObjectTagging"+given, "s3:PutObjectAcl"+given, "s3:PutObjectLegalHold"+given)
		s.did(c.CopyObject(ctx, &s3.CopyObjectInput{Bucket: b, Key: k, CopySource: new("from/x%20y?versionId=2")})).needs(
			"s3:GetObjectVersion s3:from/x y s3:versionid=2",
			"s3:PutObject"+object+" s3:x-amz-copy-source=from/x%20y?versionId=2")
		s.did(c.UploadPartCopy(ctx, &s3.UploadPartCopyInput{
			Bucket: b, Key: k, CopySource: new("/from/x"), UploadId: new("u"), PartNumber: new(int32(1)),
		})).needs("s3:GetObject s3:from/x", "s3:PutObject"+object+" s3:x-amz-copy-source=from/x")
		s.did(c.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{Bucket: b, Key: k, UploadId: new("u")})).
			needs("s3:PutObject" + object)
		s.did(c.PutObjectTagging(ctx, &s3.PutObjectTaggingInput{
			Bucket: b, Key: k, Tagging: &types.Tagging{TagSet: []types.Tag{{Key: new("k"), Value: new("v")}}},
		})).needs("s3:PutObjectTagging" + object + " s3:RequestObjectTag/k=v s3:RequestObjectTagKeys=k")
		s.did(c.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: b, Delete: &types.Delete{
			Objects: []types.ObjectIdentifier{{Key: k}, {Key: new("<d>"), VersionId: new("3")}},
		}})).needs("s3:DeleteObject"+object, "s3:DeleteObjectVersion s3:box/<d> s3:versionid=3")

		s.did(c.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: b, Prefix: new(""), Delimiter: new("/")})).
			needs("s3:ListBucket s3:box s3:delimiter=/ s3:prefix=")
		s.did(c.GetBucketLifecycleConfiguration(ctx, &s3.GetBucketLifecycleConfigurationInput{Bucket: b})).
			needs("s3:GetLifecycleConfiguration s3:box")
		s.did(c.DeleteBucketTagging(ctx, &s3.DeleteBucketTaggingInput{Bucket: b})).needs("s3:PutBucketTagging s3:box")
		s.did(c.CreateBucket(ctx, &s3.CreateBucketInput{
			Bucket: b, CreateBucketConfiguration: &types.CreateBucketConfiguration{
				Tags: []types.Tag{{Key: new("k"), Value: new("v")}},
			},
		})).needs("s3:CreateBucket s3:box"+tagged, "s3:TagResource s3:box"+tagged)
	}
}

func TestAHostNamesABucketOnlyIfItIsNotTheLabsOwn(t *testing.T) {
	for host := range strings.FieldsSeq(`localhost:4566 127.0.0.1 [::1]:4566 localstack host.docker.internal
		localstack.localstack.svc.cluster.local:4566 localstack.k8s-lab.local aws.localhost aws.s3-team.example.com
		localhost.localstack.cloud s3.localhost.localstack.cloud s3.eu-west-1.localhost.localstack.cloud
		s3.eu-west-1.amazonaws.com 000000000000.s3-control.localhost.localstack.cloud`) {
		assert.Empty(t, HostBucket(host), host)
	}
	for rest := range strings.FieldsSeq(`s3.localhost:4566 s3.localhost.localstack.cloud
		s3.eu-west-1.amazonaws.com s3-eu-west-1.amazonaws.com s3-website.localhost.localstack.cloud
		s3.localstack.k8s-lab.local`) {
		assert.Equal(t, "my.box", HostBucket("my.box."+rest), rest)
	}
}

func TestAPresignedURLNeedsWhatItsQueryAsksFor(t *testing.T) {
	client := s3.NewPresignClient(s3.NewFromConfig(newRefuser(t, "KEY").config))
	link, err := client.PresignPutObject(t.Context(), &s3.PutObjectInput{Bucket: new("box"), Key: new("k")})
	require.NoError(t, err)
	call := needs(t, unsigned("PUT "+link.URL+"&x-amz-acl=private", ""),
		"s3:PutObject s3:box/k s3:x-amz-acl=private", "s3:PutObjectAcl s3:box/k s3:x-amz-acl=private")
	assert.Equal(t, "KEY", call.AccessKey)
	assert.Equal(t, iam.Context{
		"s3:ResourceAccount": {account}, "s3:authType": {"REST-QUERY-STRING"}, "s3:signatureversion": {"AWS4-HMAC-SHA256"},
		"s3:x-amz-acl": {"private"}, "s3:ObjectCreationOperation": {"true"},
	}, call.Needs[0].Context)
}

func upload(t *testing.T, values map[string]string, file string) (body, contentType string) {
	var data bytes.Buffer
	form := multipart.NewWriter(&data)
	for name, value := range values {
		require.NoError(t, form.WriteField(name, value))
	}
	w, err := form.CreateFormFile("file", "cat.png")
	require.NoError(t, err)
	_, err = io.WriteString(w, file)
	require.NoError(t, err)
	require.NoError(t, form.Close())
	return data.String(), form.FormDataContentType()
}

func TestAnUploadFromABrowserIsReadOnlyUpToItsFile(t *testing.T) {
	client := s3.NewPresignClient(s3.NewFromConfig(newRefuser(t, "KEY").config))
	link, err := client.PresignPostObject(t.Context(), &s3.PutObjectInput{Bucket: new("box"), Key: new("in/${filename}")})
	require.NoError(t, err)
	link.Values["tagging"] = "<Tagging><TagSet><Tag><Key>k</Key><Value>v</Value></Tag></TagSet></Tagging>"
	body, contentType := upload(t, link.Values, strings.Repeat("x", megabyte))
	r, rest := unsigned("POST "+link.URL, "", "Content-Type", contentType), strings.NewReader(body)
	r.Body = io.NopCloser(rest)

	const object = " s3:box/in/cat.png s3:RequestObjectTag/k=v s3:RequestObjectTagKeys=k"
	call := needs(t, r, "s3:PutObject"+object, "s3:PutObjectTagging"+object)
	assert.Equal(t, []string{"KEY", "eu-west-1", "PostObject"}, []string{call.AccessKey, call.Region, call.Operation})
	assert.Greater(t, rest.Len(), megabyte-8<<10)
	whole, err := io.ReadAll(r.Body)
	require.NoError(t, err)
	assert.True(t, body == string(whole))

	body, contentType = upload(t, map[string]string{"key": "k", "AWSAccessKeyId": "OLD"}, "x")
	call = needs(t, unsigned("POST /box", body, "Content-Type", contentType), "s3:PutObject s3:box/k")
	assert.Equal(t, "OLD", call.AccessKey)

	body, contentType = upload(t, map[string]string{"key": strings.Repeat("k", formLimit)}, "x")
	_, err = Read(unsigned("POST /box", body, "Content-Type", contentType), account)
	assert.ErrorAs(t, err, new(*http.MaxBytesError))
}

func TestConditionsAndLocksNeedTheirOwnActions(t *testing.T) {
	needs(t, signed("s3", "PUT /b/k", "", "If-Match", "e"),
		"s3:PutObject s3:b/k s3:if-match=e", "s3:GetObject s3:b/k s3:if-match=e")
	needs(t, signed("s3", "DELETE /b/k", "", "If-Match", "*"), "s3:DeleteObject s3:b/k s3:if-match=*")
	needs(t, signed("s3", "DELETE /b/k?versionId=1", "", "X-Amz-Bypass-Governance-Retention", "true"),
		"s3:DeleteObjectVersion s3:b/k s3:versionid=1", "s3:BypassGovernanceRetention s3:b/k")
	needs(t, signed("s3", "POST /b/k?uploads", "", "X-Amz-Object-Lock-Mode", "GOVERNANCE"),
		"s3:PutObject s3:b/k s3:object-lock-mode=GOVERNANCE", "s3:PutObjectRetention s3:b/k s3:object-lock-mode=GOVERNANCE")
	needs(t, signed("s3", "PUT /b", "", "X-Amz-Bucket-Object-Lock-Enabled", "True"),
		"s3:CreateBucket s3:b", "s3:PutBucketObjectLockConfiguration s3:b", "s3:PutBucketVersioning s3:b")
	needs(t, signed("s3", "PUT /b?replication", "<C><Role>"+aRole+"</Role></C>"),
		"s3:PutReplicationConfiguration s3:b", passedTo+"s3.amazonaws.com")
}

func TestS3ControlTagsABucket(t *testing.T) {
	control := func(line, body string) *http.Request {
		r := signed("s3", line, body, "X-Amz-Account-Id", account)
		r.Host = account + ".localhost:4566"
		return r
	}
	const path = " /v20180820/tags/arn%3Aaws%3As3%3A%3A%3Ab"
	needs(t, control("GET"+path, ""), "s3:ListTagsForResource s3:b")
	needs(t, control("POST"+path, "<R><Tags><Tag><Key>k</Key><Value>v</Value></Tag></Tags></R>"),
		"s3:TagResource s3:b"+tagged)
	needs(t, control("DELETE"+path+"?tagKeys=k", ""), "s3:UntagResource s3:b aws:TagKeys=k")
	needs(t, control("GET /v20180820/jobs", ""), "s3:* ?")
}
