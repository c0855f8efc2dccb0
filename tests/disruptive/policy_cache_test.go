//go:build disruptive

package disruptive

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/provisioner"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// recorder stands in for AWS for one replication group or subnet group, and
// notes the right that each request needs.
type recorder struct {
	service string

	mu sync.Mutex
	// stored has the parameters that the resource was given, and is nil without one.
	stored url.Values
	needs  map[[2]string]bool
}

// resourceTypes has the type in the ARN of each parameter that names a resource.
var resourceTypes = map[string]string{
	"ReplicationGroupId": "replicationgroup", "CacheClusterId": "cluster", "CacheSubnetGroupName": "subnetgroup",
	"FinalSnapshotIdentifier": "snapshot", "DBSubnetGroupName": "subgrp",
}

func (r *recorder) arn(parameter, name string) string {
	return "arn:aws:" + r.service + ":us-east-1:012345678901:" + resourceTypes[parameter] + ":" + name
}

func (r *recorder) note(action string, form url.Values) {
	var arns []string
	for parameter := range resourceTypes {
		if form.Has(parameter) {
			arns = append(arns, r.arn(parameter, form.Get(parameter)))
		}
	}
	if arns == nil {
		// A request that names nothing is about every resource of its type.
		arns = []string{cmp.Or(form.Get("ResourceName"), r.arn(strings.TrimSuffix(strings.TrimPrefix(action, "Describe"), "s")+"Id", "*"))}
	}
	for _, arn := range arns {
		r.needs[[2]string{action, arn}] = true
		if form.Has("Tags.Tag.1.Key") {
			r.needs[[2]string{"AddTagsToResource", arn}] = true
		}
		if form.Has("FinalSnapshotIdentifier") {
			r.needs[[2]string{"CreateSnapshot", arn}] = true
		}
	}
}

func tag(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

// clusters are the members of the replication group.
func (r *recorder) clusters() (ids []string) {
	count, _ := strconv.Atoi(r.stored.Get("NumCacheClusters"))
	if replicas, err := strconv.Atoi(r.stored.Get("NewReplicaCount")); err == nil {
		count = replicas + 1
	}
	for i := range count {
		ids = append(ids, fmt.Sprintf("%s-%03d", r.stored.Get("ReplicationGroupId"), i+1))
	}
	return ids
}

// describe is the resource, or one of its clusters, as an element of that name.
func (r *recorder) describe(element, cluster string) string {
	get, id := r.stored.Get, r.stored.Get("ReplicationGroupId")
	if id == "" {
		name := element + "Name"
		return tag(element, tag(name, get(name)), tag("ARN", r.arn(name, get(name))), tag("DBSubnetGroupArn", r.arn(name, get(name))))
	}
	var ids, members []string
	for _, member := range r.clusters() {
		ids, members = append(ids, tag("ClusterId", member)), append(members, tag("NodeGroupMember", tag("CacheClusterId", member)))
	}
	state := func(key string) string { return map[string]string{"true": "enabled", "false": "disabled"}[get(key)] }
	return tag(element, tag("ReplicationGroupId", id), tag("ARN", r.arn("ReplicationGroupId", id)), tag("Description", get("ReplicationGroupDescription")),
		tag("CacheClusterId", cluster), tag("CacheClusterStatus", "available"),
		tag("Status", "available"), tag("MemberClusters", ids...), tag("NodeGroups", tag("NodeGroup", tag("NodeGroupMembers", members...))),
		tag("AutomaticFailover", state("AutomaticFailoverEnabled")), tag("MultiAZ", state("MultiAZEnabled")), tag("SnapshotRetentionLimit", get("SnapshotRetentionLimit")),
		tag("Engine", get("Engine")), tag("EngineVersion", get("EngineVersion")+".0"), tag("CacheNodeType", get("CacheNodeType")),
		tag("CacheSubnetGroupName", get("CacheSubnetGroupName")), tag("AtRestEncryptionEnabled", "true"), tag("TransitEncryptionEnabled", "true"))
}

var verbAndNoun = regexp.MustCompile(`^([A-Z][a-z]+)(\w*?)s?$`)

func (r *recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	action, result := request.FormValue("Action"), ""
	r.note(action, request.Form)
	words := verbAndNoun.FindStringSubmatch(action)
	switch verb, noun := words[1], words[2]; {
	case verb == "Create":
		r.stored, result = request.Form, tag(noun, tag("ReplicationGroupId", request.FormValue("ReplicationGroupId")), tag(noun+"Name", request.FormValue(noun+"Name")))
	case r.stored == nil:
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, tag("ErrorResponse", tag("Error", tag("Code", noun+"NotFoundFault"))))
		return
	case verb == "Delete":
		r.stored = nil
	case action == "DescribeCacheClusters" && !request.Form.Has("CacheClusterId"):
		for _, id := range r.clusters() {
			result += r.describe(noun, id)
		}
		result = tag(noun+"s", result)
	case verb == "Describe":
		result = tag(noun+"s", r.describe(noun, request.FormValue("CacheClusterId")))
	case verb == "List":
		for i := 1; r.stored.Has(fmt.Sprintf("Tags.Tag.%d.Key", i)); i++ {
			result += tag("Tag", tag("Key", r.stored.Get(fmt.Sprintf("Tags.Tag.%d.Key", i))), tag("Value", r.stored.Get(fmt.Sprintf("Tags.Tag.%d.Value", i))))
		}
		result = tag("TagList", result)
	default:
		maps.Copy(r.stored, request.Form)
	}
	_, _ = io.WriteString(w, tag(action+"Response", tag(action+"Result", result)))
}

// arguments are those that the catalog gives one kind on real AWS, under Terraform's names.
func arguments(t *testing.T, row table.Row, fields []table.Field, stack, object string) map[string]any {
	documents, faults := input.Parse("test.yaml", []byte(object))
	require.Empty(t, faults)
	cfg := testutil.Config(t, "prod", stack, "teams: {a: {namespaces: [default], allowedEngines: [redis, postgres]}}")
	rendered, result, err := check.Checker{Config: cfg}.Render(t.Context(), &input.Input{Documents: documents})
	require.NoError(t, err)
	require.Empty(t, result.Findings)
	all := map[string]any{}
	for _, part := range rendered[0].Objects() {
		if part.GroupVersionKind() == row.Kind.GVK(true) {
			all[row.Fills], all["auth_token"] = part.GetAnnotations()["crossplane.io/external-name"], "a-token-of-some-length"
			spec := part.Object["spec"].(map[string]any)["forProvider"].(map[string]any)
			for _, f := range fields {
				if value, ok := spec[f.Name]; ok {
					all[f.Terraform] = value
				}
			}
		}
	}
	require.NotEmpty(t, all)
	return all
}

// The emulator has no ElastiCache and a lab has no subnets, so here Terraform calls a recorder on loopback.
func TestProvisionerPolicyAllowsTheCallsForCachesAndSubnetGroups(t *testing.T) {
	require.NoError(t, tools.Ensure(t.Context(), ui.New(io.Discard), tools.Terraform, tools.Schemas))
	stray := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Error("a call to another service:", r.URL, r.FormValue("Action"))
	}))
	t.Cleanup(stray.Close)
	t.Setenv("AWS_ENDPOINT_URL", stray.URL)
	schemas := kit.Must(terraform.ReadSchemas(tools.Schemas.Path(tools.SchemaFile)))(t)
	policy := testutil.ParsePolicy(t, provisioner.Policies(testutil.Config(t, "prod", testutil.AWS)).Policy)
	workload := func(label, options string) string {
		return labelledWorkload(label, "a: {engine: redis, access: readwrite, "+options+"}, b: {engine: postgres, access: readwrite}")
	}
	moved := strings.Replace(testutil.AWS, "subnetIds: [", "subnetIds: [subnet-0123456789abcdef9, ", 1)

	for kind, calls := range map[string]string{
		"elasticache/ReplicationGroup": "CreateReplicationGroup IncreaseReplicaCount ModifyReplicationGroup DecreaseReplicaCount DescribeCacheClusters DeleteReplicationGroup",
		"elasticache/SubnetGroup":      "CreateCacheSubnetGroup ModifyCacheSubnetGroup DeleteCacheSubnetGroup",
		"rds/SubnetGroup":              "CreateDBSubnetGroup ModifyDBSubnetGroup DeleteDBSubnetGroup",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			rows := table.Rows("")
			row := rows[slices.IndexFunc(rows, func(r table.Row) bool { return r.Kind.String() == kind })]
			aws := &recorder{service: row.Kind.Service, needs: map[[2]string]bool{}}
			server := httptest.NewServer(aws)
			defer server.Close()
			e := kit.Must(terraform.Start(t.Context(), tools.TerraformBinary(), schemas, map[string]any{
				"region": "us-east-1", "access_key": "test", "secret_key": "test", "endpoints": []any{map[string]any{aws.service: server.URL}},
				"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": "true", "max_retries": 1,
			}))(t)
			defer e.Close()

			schema := schemas.Resource(row.TerraformType())
			fields, state := row.Fields(schema), cty.NullVal(schema.ImpliedType())
			for _, step := range [][2]string{
				{testutil.AWS, workload("cost-center: one", "")}, {moved, workload("", "size: medium, highAvailability: true")}, {moved, workload("", "size: medium, passwordGeneration: 1")},
			} {
				want := kit.Must(terraform.Value(schema, arguments(t, row, fields, step[0], step[1])))(t)
				change := kit.Must(e.Diff(t.Context(), row.TerraformType(), schema, state, want))(t)
				require.Empty(t, change.Replaces)
				state = kit.Must(e.Apply(t.Context(), change))(t)
			}
			kit.Must(e.Apply(t.Context(), terraform.Deletion(row.TerraformType(), state)))(t)

			seen := map[string]bool{}
			for need := range aws.needs {
				seen[need[0]] = true
				assert.True(t, policy.Allows(aws.service+":"+need[0], need[1], map[string]string{"aws:RequestedRegion": "us-east-1"}), "%s on %s", need[0], need[1])
			}
			assert.Subset(t, slices.Collect(maps.Keys(seen)), strings.Fields(calls+" RemoveTagsFromResource"))
			t.Log(slices.Sorted(maps.Keys(seen)))
		})
	}
}
