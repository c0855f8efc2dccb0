package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

var (
	prefixForm     = regexp.MustCompile(`^[a-z](-?[a-z0-9])*$`)
	versionForm    = regexp.MustCompile(`^v?([2-9]|[1-9]\d+)\.\d+\.\d+(-[\w.-]+)?$`)
	mirrorForm     = regexp.MustCompile(`^(localhost(:\d{1,5})?|[a-z0-9-]+(\.[a-z0-9-]+)+(:\d{1,5})?|[a-z0-9-]+:\d{1,5})(/[a-z0-9]+([._-][a-z0-9]+)*)*$`)
	activationForm = regexp.MustCompile(`^[a-z0-9*]+\.([a-z0-9*]+)\.aws(\.m)?\.upbound\.io$`)
)

var (
	stackIDForm     = regexp.MustCompile(`^[\w-]{8,63}$`)
	packageKindForm = regexp.MustCompile(`^(Provider|Function)$`)
	pinnedForm      = regexp.MustCompile(`^[^@\s]+@sha256:[0-9a-f]{64}$`)
)

const aService = "a service of the AWS provider"

func (c *Config) validate(r *report) {
	r.region("region", c.Region)
	rule, _ := awsapi.NameRuleOf("s3", "Bucket")
	if len(c.NamePrefix) > maxPrefix ||
		!prefixForm.MatchString(c.NamePrefix) || rule.Check(c.NamePrefix+"-name") != nil {
		r.add("namePrefix", "%q cannot start every AWS name; write up to %d lower-case letters, "+
			"digits and single hyphens, with a letter first, such as acme-prod", c.NamePrefix, maxPrefix)
	}
	if c.RegistryMirror != "" && !mirrorForm.MatchString(c.RegistryMirror) {
		r.add("registryMirror", "%q is not a registry; write a host with an optional port and path and no scheme, "+
			"such as registry.example.com/mirror", redact(c.RegistryMirror))
	}
	c.Network.validate(r)
	r.choices("services", c.Services, awsapi.Services(), aService)
	if len(c.Packages()) == 0 {
		r.add("services", "is empty; name one at least, such as [s3]")
	}

	r.match("crossplane.version", c.Crossplane.Version, versionForm,
		"a full version of Crossplane 2 or later", versions.Crossplane)
	r.between("crossplane.replicas", c.Crossplane.Replicas, 1, 10)
	r.between("crossplane.workers", c.Crossplane.Workers, 1, 1000)
	r.resources("crossplane", c.Crossplane.Resources, c.Production)

	r.match("provider.version", c.Provider.Version, versionForm,
		"a full version of the provider, 2 or later", versions.Provider)
	r.between("provider.maxReconcileRate", c.Provider.MaxReconcileRate, 1, 10000)
	if c.Provider.Replacements != "refuse" && c.Provider.Replacements != "warn" {
		r.add("provider.replacements", "%q is not a choice; write refuse or warn", c.Provider.Replacements)
	}
	r.resources("provider", c.Provider.Resources, c.Production)
	for i, pattern := range c.Provider.Activate {
		key, m := indexKey("provider.activate", i), activationForm.FindStringSubmatch(pattern)
		if m == nil {
			r.add(key, "%q is not a resource name; write <plural>.<service>.aws.upbound.io or "+
				"<plural>.<service>.aws.m.upbound.io, where * may stand for a part", pattern)
		} else if !strings.Contains(m[1], "*") && !slices.Contains(c.Packages(), m[1]) {
			r.add(key, "%q needs a package that is not installed; add %s to awslab:services", pattern, m[1])
		}
	}

	switch {
	case c.AWS != nil && c.LocalStack != nil:
		r.add("localstack", "cannot be set together with awslab:aws; a stack is either a lab or real AWS, so remove one")
		c.validateAWS(r)
	case c.AWS != nil:
		c.validateAWS(r)
	default:
		c.validateLab(r)
	}
	if c.StackID != "" {
		r.match("stackId", c.StackID, stackIDForm, "a stack's ID", "the one that the refusal names")
	}
	for i, p := range c.LoadedPackages {
		key := indexKey("loadedPackages", i)
		r.match(key+".kind", p.Kind, packageKindForm, "a package's kind", "Function")
		r.label(key+".name", p.Name)
		r.match(key+".source", p.Source, pinnedForm, "a package with a digest", "registry.example.com/f:v1@sha256:…")
	}
	c.validateCatalog(r)
	c.validateFunctions(r)
	c.validateProviders(r)
	c.validateGitOps(r)
	c.validatePolicies(r)
	c.validateAdoptable(r)
	if len(r.problems) == 0 {
		c.validateAdmission(r)
	}
	c.validatePods(r)
}

func (c *Config) validateCatalog(r *report) {
	r.between("catalog.replicas", c.Catalog.Replicas, 1, 10)
	r.resources("catalog", c.Catalog.Resources, c.Production)
	r.choices("catalog.engines", c.Catalog.Engines, c.engineNames(), "an engine")
	for _, e := range c.Engines() {
		i := slices.Index(c.Catalog.Engines, e.Name)
		if i >= 0 && c.whyNot(e) != "" {
			r.add(indexKey("catalog.engines", i),
				"%q cannot be offered, because %s; remove it, or fix that", e.Name, c.whyNot(e))
		}
	}
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.Teams)) {
		key, team := "teams."+name, c.Teams[name]
		if len(team.Namespaces) == 0 {
			r.add(key+".namespaces", "is empty; list the team's namespaces, such as [%s]", strings.ToLower(name))
		}
		for i, namespace := range team.Namespaces {
			entry := indexKey(key+".namespaces", i)
			r.label(entry, namespace)
			if owner, taken := owners[namespace]; taken {
				r.add(entry, "%q already belongs to team %s; list a namespace once", namespace, owner)
			}
			if c.platformNamespace(namespace) {
				r.add(entry, "%q belongs to the platform; give the team a namespace of its own", namespace)
			}
			owners[namespace] = name
		}
		r.choices(key+".allowedEngines", team.AllowedEngines, c.engineNames(), "an engine")
		c.validateSetsOf(r, key, team)
		if team.RepoURL != "" && c.GitOps == nil {
			r.add(key+".repoURL", "needs Argo CD; set awslab:gitops too, or remove it")
		}
		r.repository(key, team.RepoURL, team.Path, team.Revision, team.Token, team.SSHKey)
		r.label(key, name)
	}
}

func (c *Config) platformNamespace(name string) bool {
	return strings.HasPrefix(name, "kube-") || (c.GitOps != nil && name == c.GitOps.Namespace) ||
		slices.Contains([]string{kube.CrossplaneNamespace, kube.LocalStackNamespace, kube.IngressNamespace}, name)
}

func (r *report) match(key, value string, form *regexp.Regexp, what, example string) {
	switch {
	case value == "":
		r.add(key, "is missing; write %s, such as %s", what, example)
	case !form.MatchString(value):
		r.add(key, "%q is not %s; write one such as %s", value, what, example)
	}
}

func (r *report) between(key string, value, low, high int) {
	if value < low || value > high {
		r.add(key, "%d is out of range; write %d to %d", value, low, high)
	}
}

func (r *report) region(key, value string) {
	if err := awsapi.CheckRegion(value); err != nil {
		r.add(key, "%q %s", value, err)
	}
}

func (r *report) choices(key string, values, valid []string, what string) {
	for i, value := range values {
		switch {
		case !slices.Contains(valid, value):
			r.add(indexKey(key, i), "%q is not %s; %s", value, what, suggest.Hint(value, valid))
		case slices.Index(values, value) < i:
			r.add(indexKey(key, i), "%q is listed twice; keep one", value)
		}
	}
}

func (r *report) label(key, value string) {
	if len(validation.IsDNS1123Label(value)) > 0 {
		r.add(key, "%q is not a Kubernetes name; write up to 63 lower-case letters, digits and hyphens, such as team-a",
			value)
	}
}

func (r *report) objectName(key, value string) {
	if value != "" && len(validation.IsDNS1123Subdomain(value)) > 0 {
		r.add(key, "%q is not a Kubernetes name; write lower-case letters, digits, dots and hyphens", value)
	}
}

func (r *report) host(key, value string) {
	if value != "" && (len(validation.IsDNS1123Subdomain(value)) > 0 || strings.Trim(value, "0123456789.") == "") {
		r.add(key, "%q is not a host name; write one in lower case with no scheme, port or IP address, "+
			"such as aws.example.com", value)
	}
}

func (r *report) resources(component string, res Resources, equal bool) {
	check := func(name, request, limit string) {
		key := component + ".resources.requests." + name
		switch {
		case exceeds(request, limit):
			r.add(key, "%q is above the limit of %s; lower it, or raise the limit", request, limit)
		case equal && name == "memory" && exceeds(limit, request):
			r.add(key, "%q differs from the limit of %s, which production does not allow; set only one of them", request, limit)
		}
	}
	check("cpu", string(res.Requests.CPU), string(res.Limits.CPU))
	check("memory", string(res.Requests.Memory), string(res.Limits.Memory))
}

var userInfo = regexp.MustCompile(`[^/@]+@`)

// redact hides credentials that were pasted into a URL.
func redact(url string) string { return userInfo.ReplaceAllString(url, "***@") }
