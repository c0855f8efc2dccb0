package entries

import (
	"fmt"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// Workload is the manifest.
type Workload struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Spec struct {
		Resources map[string]Entry `json:"resources"`
	} `json:"spec"`
}

// Entry has the fields of an entry that follow from its resource. Only its owner may add `replace`.
type Entry struct {
	Engine   string `json:"engine"`
	Existing string `json:"existing"`
	Region   string `json:"region,omitempty"`
	Access   string `json:"access,omitempty"`

	RetentionDays  int      `json:"retentionDays,omitempty"`
	OldVersionDays int      `json:"oldVersionDays,omitempty"`
	Notify         []Notify `json:"notify,omitempty"`

	FIFO                     bool `json:"fifo,omitempty"`
	VisibilityTimeoutSeconds int  `json:"visibilityTimeoutSeconds,omitempty"`
	RetentionSeconds         int  `json:"retentionSeconds,omitempty"`

	Subscribers []string `json:"subscribers,omitempty"`

	Keys
	KeyTypes map[string]string `json:"keyTypes,omitempty"`
	Indexes  map[string]Keys   `json:"indexes,omitempty"`
	TTL      string            `json:"ttl,omitempty"`

	RetentionHours int `json:"retentionHours,omitempty"`

	Value string `json:"value,omitempty"`

	Size             string `json:"size,omitempty"`
	HighAvailability bool   `json:"highAvailability,omitempty"`
	Version          string `json:"version,omitempty"`
	StorageGB        int    `json:"storageGB,omitempty"`
	MaxStorageGB     int    `json:"maxStorageGB,omitempty"`
}

// Keys are those of a table or an index.
type Keys struct {
	PartitionKey string `json:"partitionKey,omitempty"`
	SortKey      string `json:"sortKey,omitempty"`
}

// Notify is an item of a bucket's notify.
type Notify struct {
	To     string `json:"to"`
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
}

// draft is an entry in the making.
type draft struct {
	Entry
	// plainer are tried in turn if the catalog refuses the entry. What they leave out, the resource keeps.
	plainer []Entry
	source  tfstate.Resource
	// name is the entry's.
	name string
	// arn and region are the resource's, and either may be "".
	arn, region string
	// notes say where the entry cannot match the resource.
	notes []string
}

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}
