// Package workload lets a program on this machine act as a Workload of a lab: with its variables, and as its role.
package workload

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/hostenv"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/platform/outputs"
)

// Workload has the fields that bear on access.
type Workload struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Resources      map[string]entry `json:"resources"`
		Uses           map[string]use   `json:"uses"`
		PermissionSets []string         `json:"permissionSets"`
	} `json:"spec"`
	Status struct {
		RoleARN string `json:"roleArn"`
	} `json:"status"`
}

// Rights are what an entry has, or a use asks for.
type Rights struct {
	Access  string   `json:"access"`
	Actions []string `json:"actions"`
}

// Address names an entry of a Workload.
type Address struct {
	Workload  string `json:"workload"`
	Namespace string `json:"namespace"`
	Resource  string `json:"resource"`
}

type entry struct {
	Rights    `json:",inline"`
	Engine    string  `json:"engine"`
	Region    string  `json:"region"`
	Existing  string  `json:"existing"`
	MovedFrom Address `json:"movedFrom"`
}

type use struct {
	Rights  `json:",inline"`
	Address `json:",inline"`
}

// List reads the Workloads of all namespaces.
func List(ctx context.Context, client *kube.Client) ([]Workload, error) {
	return kube.List[Workload](ctx, client, kube.Workloads, "")
}

// Options say which Workload to act as.
type Options struct {
	Namespace, Name string
	Client          *kube.Client
	// Stack has the lab's endpoint for this machine, and its cluster's ID.
	Stack   outputs.Outputs
	Engines []engine.Engine
	// Catalog has the permission sets that advice may name. It may be nil.
	Catalog *compose.Catalog
	// Warn is told of each denial, with the edit that would allow the call, and of connections that fail.
	Warn func(string)
}

// Session is a Workload's variables. Its endpoint is a gateway in this process, until it is closed.
type Session struct {
	*hostenv.Env
	options Options
	server  *http.Server
	// warned has what Warn has been told, so that a program's retries add nothing.
	warned sync.Map
}

// Open starts a session.
func Open(ctx context.Context, o Options) (*Session, error) {
	emulator, err := url.Parse(o.Stack.Endpoints.External)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Session{options: o}
	s.Env, err = hostenv.Open(ctx, o.Client, hostenv.Workload{
		Namespace: o.Namespace, Name: o.Name, Endpoint: "http://" + listener.Addr().String(), Warn: o.Warn,
	})
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	mode := cmp.Or(o.Stack.IAM, iam.Enforce)
	s.server = &http.Server{
		Handler:           gateway.New(gateway.Options{Emulator: emulator, Mode: mode, Record: s.record}),
		ReadHeaderTimeout: time.Minute,
	}
	go s.server.Serve(listener) //nolint:errcheck // it ends when the session is closed
	// A lab that `up` has not yet updated has the administrator's key in the Workload's Secret.
	s.Variables["AWS_ACCESS_KEY_ID"] = labaws.RoleKeyPrefix + path.Base(s.RoleARN)
	return s, nil
}

// Close ends the gateway, and the connections to databases and caches.
func (s *Session) Close() {
	_ = s.server.Close()
	s.Env.Close()
}

func (s *Session) record(call trace.Call) {
	o := s.options
	if err := trace.FolderOf(o.Stack.ClusterID).Add(call); err != nil && s.first("trace") {
		o.Warn("`awslab trace` will lack calls: " + err.Error())
	}
	for _, check := range call.Checks {
		if !check.Denied() || !s.first(check.Action+" "+trace.Holder(check.Resource)) {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		// Without the Workloads, the advice is only more general.
		all, _ := List(ctx, o.Client)
		cancel()
		verb := "denied"
		if o.Stack.IAM == iam.Report {
			verb = "AWS would deny"
		}
		advice := Advisor{Stack: o.Stack, Engines: o.Engines, Catalog: o.Catalog, Workloads: all}.Advise(call.Caller, check)
		o.Warn(fmt.Sprintf("%s %s, because %s; %s", verb, check, check.Verdict, advice))
	}
}

func (s *Session) first(warning string) bool {
	_, said := s.warned.LoadOrStore(warning, true)
	return !said
}
