package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// describe returns a header that has what labs must share to exchange snapshots, but for the store's format.
func (l *Lab) describe(e *emulator) header {
	// A mirror gives the same image another host and folder, and drops its digest.
	image, _, _ := strings.Cut(e.container.Image, "@")
	stacks := strings.Fields(e.Annotations[kube.RestoredFrom] + " " + e.Annotations[kube.StackIDAnnotation])
	slices.Sort(stacks)
	return header{
		Format: Format, Region: l.Stack.Region, Account: l.Stack.AccountID, NamePrefix: l.Stack.NamePrefix,
		Image: path.Base(image), Stacks: slices.Compact(stacks),
	}
}

// refuseForeign fails unless a lab can use the saved names and data.
func (saved header) refuseForeign(lab header) error {
	var problems []error
	for _, setting := range [][3]string{
		{"awslab:region", saved.Region, lab.Region},
		{"awslab:namePrefix", saved.NamePrefix, lab.NamePrefix},
		{"awslab:localstack.image", saved.Image, lab.Image},
		{"the account", saved.Account, lab.Account},
	} {
		if setting[1] != setting[2] {
			problems = append(problems, fmt.Errorf("%s is %q in the snapshot and %q in this lab; restore it in a lab "+
				"that has the same", setting[0], setting[1], setting[2]))
		}
	}
	switch {
	case saved.StoreFormat == 0 && lab.StoreFormat != 0:
		problems = append(problems, errors.New("the snapshot is of the real LocalStack, and this lab has the stand-in"))
	case saved.StoreFormat != 0 && lab.StoreFormat == 0:
		problems = append(problems, errors.New("the snapshot is of the stand-in, and this lab has the real LocalStack"))
	case saved.StoreFormat > lab.StoreFormat:
		problems = append(problems, fmt.Errorf("the snapshot has the stand-in's store format %d, and this lab reads "+
			"up to %d; run `awslab up` with a newer awslab", saved.StoreFormat, lab.StoreFormat))
	}
	return errors.Join(problems...)
}

func (r *restoration) check(ctx context.Context) (err error) {
	if err := r.refuseMissingKinds(); err != nil {
		return err
	}
	if err := r.refuseStrangers(); err != nil {
		return err
	}
	_, r.wanted, err = r.plan(ctx)
	if err != nil {
		return err
	}
	own := r.describe(r.emulator)
	own.StoreFormat, err = r.copier.storeFormat(ctx)
	if err != nil {
		return err
	}
	return errors.Join(
		r.archive.refuseForeign(own), refuseNamesFromUIDs(r.wanted), r.refuseMissingCompositions(ctx),
		r.refuseOthersClaims(ctx),
	)
}

func (r *restoration) refuseMissingKinds() error {
	missing := slices.DeleteFunc(servicesOf(r.archive.objects), func(service string) bool {
		return slices.Contains(r.Stack.Services, service)
	})
	if len(missing) > 0 {
		return fmt.Errorf("the snapshot needs services that this lab lacks: %s; make sure that awslab:services has "+
			"them, and run `awslab up`", strings.Join(missing, ", "))
	}
	for _, k := range r.archive.objects.keys() {
		if _, served := r.kinds[k.kind]; !served {
			how := cmp.Or(awsapi.HowToServe(k.kind), "install what defines it, such as its XRD and Composition")
			return fmt.Errorf("the snapshot has %s, whose kind this lab does not serve; %s", k, how)
		}
	}
	return nil
}

// refuseStrangers fails if the archive has an object that no save would have put there, or that has no config here.
func (r *restoration) refuseStrangers() error {
	parts := map[key]bool{}
	for k, o := range r.archive.objects {
		if !r.kinds[k.kind].Composite() {
			continue
		}
		for _, part := range health.View(o).Parts() {
			parts[key{kind: part.GroupVersionKind().GroupKind(), name: part.Name}] = true
		}
	}
	for _, k := range r.archive.objects.keys() {
		kind, o := r.kinds[k.kind], r.archive.objects[k]
		known := kind.Managed() || kind.Composite() || k.kind == secretKind || slices.Contains(usageKinds, k.kind)
		belongs := known || parts[key{kind: k.kind, name: k.name}]
		if !belongs || ofStack(o) || kind.Namespaced != (k.namespace != "") {
			return broken(r.archive.path, fmt.Errorf("%s is no resource, and no part of one", k))
		}
		config := health.View(o).Spec.ProviderConfigRef
		if kind.Managed() && !config.IsOwn(r.Stack.ProviderConfigs) {
			return fmt.Errorf("%s uses the provider config %q, which this lab lacks; add it to awslab:providerConfigs, "+
				"and run `awslab up`", k, config.Name)
		}
	}
	return nil
}

func (r *restoration) refuseMissingCompositions(ctx context.Context) error {
	compositions, err := kube.List[metav1.PartialObjectMetadata](ctx, r.Client, kube.Compositions, "")
	if err != nil {
		return err
	}
	for _, o := range r.wanted.sorted() {
		name := cmp.Or(text(o, "spec", "crossplane", "compositionRef", "name"), text(o, "spec", "compositionRef", "name"))
		exists := slices.ContainsFunc(compositions, func(c metav1.PartialObjectMetadata) bool { return c.Name == name })
		if name != "" && !exists {
			return fmt.Errorf("%s needs the Composition %s, which this lab lacks; apply that first", keyOf(o), name)
		}
	}
	return nil
}

// refuseOthersClaims fails if a saved volume would overwrite one that is not the catalog's.
func (r *restoration) refuseOthersClaims(ctx context.Context) error {
	return kube.Each(r.archive.Volumes, func(v volume) error {
		claim, err := r.Client.CoreV1().PersistentVolumeClaims(v.Namespace).Get(ctx, v.claim(), metav1.GetOptions{})
		if err == nil && claim.Labels[kube.ServerLabel] != v.Server {
			return fmt.Errorf("the snapshot has the volume %s/%s, which in this lab is not the catalog's; remove that first",
				v.Namespace, v.claim())
		}
		return kube.IgnoreNotFound(err)
	})
}

// refuseNamesFromUIDs fails if a Composition has put its composite's UID into a name in AWS.
// A composite that is made again has another UID, and would ask for another resource.
func refuseNamesFromUIDs(objects set) error {
	places, err := objects.arrange()
	if err != nil {
		return err
	}
	for _, k := range objects.keys() {
		name := objects[k].GetAnnotations()[awsapi.ExternalName]
		for above := places[k].parent; objects[above] != nil; above = places[above].parent {
			if strings.Contains(name, string(objects[above].GetUID())) {
				return fmt.Errorf("the name of %s in AWS has the UID of %s, so it cannot be restored once that has "+
					"changed or gone; make the Composition use its name instead", k, above)
			}
		}
	}
	return nil
}

// servicesOf lists, in order, the services of the managed resources among some objects.
func servicesOf(objects set) []string {
	services := map[string]bool{}
	for k := range objects {
		if service, managed := awsapi.ServiceOf(k.kind.Group); managed {
			services[service] = true
		}
	}
	return slices.Sorted(maps.Keys(services))
}
