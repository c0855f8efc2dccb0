package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s-lab.local/awslab/internal/awsapi"
)

type configSpec struct {
	Credentials struct {
		Source    string                 `json:"source"`
		SecretRef xpv2.SecretKeySelector `json:"secretRef"`
	} `json:"credentials"`
	Endpoint struct {
		URL struct {
			Type   string `json:"type"`
			Static string `json:"static"`
		} `json:"url"`
		Services    []string `json:"services"`
		PartitionID string   `json:"partitionId"`
	} `json:"endpoint"`
	PathStyle bool `json:"s3_use_path_style"`
}

// configObject is an empty config or usage in one API scope.
func configObject(namespaced bool, kind string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(awsapi.ClusterGroup + "/v1beta1")
	if namespaced {
		u.SetAPIVersion(awsapi.NamespacedGroup + "/v1beta1")
	}
	u.SetKind(kind)
	return u
}

func (k *kind) configOf(ctx context.Context, o object) (*unstructured.Unstructured, error) {
	ref := o.configRef()
	config, key := configObject(k.namespaced, awsapi.ConfigKind), client.ObjectKey{Name: ref.Name}
	switch ref.Kind {
	case awsapi.ClusterConfigKind:
		config.SetKind(ref.Kind)
	case awsapi.ConfigKind, "":
		key.Namespace = o.GetNamespace()
	default:
		return nil, fmt.Errorf("unknown provider config kind %q", ref.Kind)
	}
	if err := k.GetClient().Get(ctx, key, config); err != nil {
		return nil, fmt.Errorf("cannot get referenced ProviderConfig: %w", err)
	}
	return config, nil
}

func (k *kind) connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	o := mg.(object)
	config, err := k.configOf(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := k.track(ctx, o); err != nil {
		return nil, fmt.Errorf("cannot track ProviderConfig usage: %w", err)
	}
	var spec configSpec
	fields, _ := config.Object["spec"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec); err != nil {
		return nil, err
	}
	if config.GetNamespace() != "" {
		spec.Credentials.SecretRef.Namespace = config.GetNamespace()
	}
	spec.Endpoint.PartitionID, err = partitionOf(o, spec.Endpoint.PartitionID)
	if err != nil {
		return nil, err
	}
	settings, err := k.settings(ctx, spec)
	if err != nil {
		return nil, err
	}
	e, err := k.pool.lease(ctx, settings)
	if err != nil {
		return nil, err
	}
	t, _ := k.trackers.LoadOrStore(o.GetUID(), &tracker{})
	return &external{kind: k, process: e, partition: spec.Endpoint.PartitionID, tracker: t.(*tracker)}, nil
}

// partitionOf is the partition that a resource is in, given the one that its config names, if any.
func partitionOf(o object, configured string) (string, error) {
	region, regional := o.parameters().ForProvider["region"].(string)
	known := awsapi.CheckRegion(region) == nil
	switch {
	case regional && !known && configured == "":
		return "", fmt.Errorf("managed resource region %q does not belong to a known partition", region)
	case !known:
		return cmp.Or(configured, awsapi.DefaultPartition), nil
	case configured != "" && configured != awsapi.Partition(region):
		return "", fmt.Errorf("conflicting partition config: managed resource region %q does not belong to "+
			"configured partition %q at provider config", region, configured)
	}
	return awsapi.Partition(region), nil
}

// track writes the usage record before any call, as the real provider does.
func (k *kind) track(ctx context.Context, o object) error {
	ref := o.configRef()
	usage := configObject(k.namespaced, "ProviderConfigUsage")
	err := k.GetClient().Get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: string(o.GetUID())}, usage)
	labels := usage.GetLabels()
	if client.IgnoreNotFound(err) != nil ||
		(labels[xpv2.LabelKeyProviderName] == ref.Name && labels[xpv2.LabelKeyProviderKind] == ref.Kind) {
		return err
	}
	labels, configRef := map[string]string{xpv2.LabelKeyProviderName: ref.Name}, map[string]any{"name": ref.Name}
	if k.namespaced {
		labels[xpv2.LabelKeyProviderKind], configRef["kind"] = ref.Kind, ref.Kind
	}
	usage.SetName(string(o.GetUID()))
	usage.SetNamespace(o.GetNamespace())
	usage.SetLabels(labels)
	meta.AddOwnerReference(usage, meta.AsController(meta.TypedReferenceTo(o, k.gvk)))
	usage.Object["providerConfigRef"] = configRef
	usage.Object["resourceRef"] = map[string]any{"apiVersion": k.gvk.GroupVersion().String(),
		"kind": k.gvk.Kind, "name": o.GetName()}
	if apierrors.IsNotFound(err) {
		return client.IgnoreAlreadyExists(k.GetClient().Create(ctx, usage))
	}
	return k.GetClient().Update(ctx, usage)
}

// attempts is how often a call is tried. The real provider leaves that to the AWS SDK, and this is its default.
const attempts = 3

// settings turns a config into a Terraform provider block.
func (k *kind) settings(ctx context.Context, spec configSpec) (map[string]any, error) {
	if spec.Credentials.Source != "Secret" {
		return nil, fmt.Errorf("cannot retrieve the AWS credentials: source %s gives none in this cluster",
			spec.Credentials.Source)
	}
	ref, secret := spec.Credentials.SecretRef, &corev1.Secret{}
	if err := k.GetClient().Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, secret); err != nil {
		return nil, fmt.Errorf("cannot get credentials secret: %w", err)
	}
	keys, section := map[string]string{}, ""
	for line := range strings.Lines(string(secret.Data[ref.Key])) {
		line = strings.TrimSpace(line)
		name, value, isKey := strings.Cut(line, "=")
		if isKey && section == "[default]" {
			keys[strings.TrimSpace(name)] = strings.TrimSpace(value)
		} else if strings.HasPrefix(line, "[") {
			section = line
		}
	}
	if keys["aws_access_key_id"] == "" || keys["aws_secret_access_key"] == "" {
		return nil, errors.New("cannot retrieve the AWS credentials: the secret has no [default] profile with both keys")
	}
	endpoints := map[string]any{}
	if spec.Endpoint.URL.Type == "Static" {
		// The real provider injects the account id. Terraform must ask STS for it.
		for _, service := range slices.Concat(spec.Endpoint.Services, []string{"sts"}) {
			endpoints[service] = spec.Endpoint.URL.Static
		}
	}
	return map[string]any{
		// Each resource names its own region, so one process serves a whole partition.
		"region":     awsapi.HomeRegion(spec.Endpoint.PartitionID),
		"access_key": keys["aws_access_key_id"], "secret_key": keys["aws_secret_access_key"],
		"endpoints": []any{endpoints}, "s3_use_path_style": spec.PathStyle,
		"skip_metadata_api_check": "true", "max_retries": attempts,
	}, nil
}
