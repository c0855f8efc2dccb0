package retained

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
)

// deletes has the command that deletes each kind, where one does. NAME and ID are filled in.
var deletes = map[string]string{
	"dynamodb/Table":               "dynamodb delete-table --table-name NAME",
	"elasticache/ReplicationGroup": "elasticache delete-replication-group --replication-group-id NAME",
	"elasticache/SubnetGroup":      "elasticache delete-cache-subnet-group --cache-subnet-group-name NAME",
	"kinesis/Stream":               "kinesis delete-stream --stream-name NAME",
	"rds/SubnetGroup":              "rds delete-db-subnet-group --db-subnet-group-name NAME",
	"secretsmanager/Secret":        "secretsmanager delete-secret --secret-id NAME --force-delete-without-recovery",
	"sns/Topic":                    "sns delete-topic --topic-arn TOPIC",
	"sqs/Queue":                    "sqs delete-queue --queue-url ID",
	"ssm/Parameter":                "ssm delete-parameter --name NAME",
}

// advise says how to adopt or delete a resource, whose name has this readable part and this hash.
func (f *finder) advise(r Resource, id, readable, hash string) Resource {
	var options []string
	entry, known := f.entryOf(r, readable, hash)
	if before, isDLQ := strings.CutSuffix(readable, "-dlq"); !known && isDLQ {
		entry, known = f.entryOf(r, before, hash)
		options = append(options, "deadLetter: {}")
	}
	if strings.HasSuffix(r.Name, ".fifo") {
		options = append(options, "fifo: true")
	}
	if known {
		r.Region = entry.Region
	} else if r.Kind == "s3/Bucket" {
		r.Region = ""
	}
	if r.Region != f.catalog.Region {
		options = append(options, "region: "+r.Region)
	}
	// A bucket must be emptied of its versions, and a database must lose its protection. The provider does both.
	r.Adopt, r.Delete = howToAdopt(entry, r.Engine, options), "adopt it with spec.deletionPolicy: Delete, and remove it again"
	if entry.Entry != "" || !known {
		r.Delete += "; that policy is for all entries of a Workload, so then set it back"
	}
	if command, ok := deletes[r.Kind]; ok {
		topic := strings.Join([]string{"arn", awsapi.Partition(r.Region), "sns", r.Region, f.catalog.AccountID, r.Name}, ":")
		fill := strings.NewReplacer("NAME", shellescape.Quote(r.Name), "ID", shellescape.Quote(id), "TOPIC", shellescape.Quote(topic))
		r.Delete = "aws " + fill.Replace(command) + " --region " + r.Region
	}
	if !known {
		r.Adopt = fmt.Sprintf("add back the %s entry whose object's name and own name start as %q; its tags have its namespace", r.Engine, readable)
		r.Delete = "make sure by its tags that no stack with a longer namePrefix has it; then " + r.Delete
	}
	return r
}

// entryOf tries each way to read a name until one gives its hash. It fails for a name that was cut to fit.
func (f *finder) entryOf(r Resource, readable, hash string) (compose.Entry, bool) {
	var candidates []compose.Entry
	for _, kind := range compose.Kinds() {
		if kind.Engine == r.Engine {
			candidates = append(candidates, compose.Entry{Kind: kind.Name, Name: readable})
		}
	}
	for i, char := range readable {
		if char == '-' {
			candidates = append(candidates, compose.Entry{Kind: compose.Kinds()[0].Name, Name: readable[:i], Entry: readable[i+1:]})
		}
	}
	regions := []string{r.Region}
	if r.Kind == "s3/Bucket" {
		regions = slices.Concat([]string{f.catalog.Region}, f.regions)
	}
	for _, region := range regions {
		for _, e := range candidates {
			for _, e.Namespace = range f.namespaces {
				if e.Region = region; f.catalog.NameHash(e) == hash {
					return e, true
				}
			}
		}
	}
	return compose.Entry{}, false
}

func howToAdopt(e compose.Entry, engineName string, options []string) string {
	object := e.Kind + " " + e.Namespace + "/" + e.Name
	if e.Entry == "" {
		return "apply " + object + " again, with " + cmp.Or(strings.Join(options, ", "), "its old settings")
	}
	if i := slices.Index(engine.Names(), engineName); i >= 0 && len(engine.All()[i].Read) == 0 {
		options = append(options, "access: readwrite")
	}
	return fmt.Sprintf("add `%s: {%s}` to %s, with its old options", e.Entry,
		strings.Join(append([]string{"engine: " + engineName}, options...), ", "), object)
}
