package config

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

var imageForm = regexp.MustCompile(`^((?:[a-z0-9.-]+(?::\d+)?/)?[a-z0-9._/-]+)(?::(\w[\w.-]{0,127}))?(@sha256:[0-9a-f]{64})?$`)

func (c *Config) validateLab(r *report) {
	l := c.LocalStack
	if c.Production {
		r.add("production", "is true, but a stack without awslab:aws is a lab; set awslab:aws, or remove this key")
	}
	l.validateImage(r)
	if strings.ContainsAny(string(l.AuthToken), " \t\n") {
		r.add("localstack.authToken", "has white space inside; copy the token again")
	}
	if !slices.Contains(iam.Modes(), l.IAM) {
		r.add("localstack.iam", "%q is not a mode; %s", l.IAM, suggest.Hint(l.IAM, iam.Modes()))
	}
	if l.GatewayImage != "" && !imageForm.MatchString(l.GatewayImage) {
		r.add("localstack.gatewayImage", "%q is not an image; write a repository and a tag, such as "+
			"registry.example.com/awslab-gateway:v1.2.3", redact(l.GatewayImage))
	}
	l.validateEnv(r)
	r.resources("localstack", l.Resources, false)
	r.objectName("localstack.persistence.storageClass", l.Persistence.StorageClass)

	r.choices("localstack.capabilities.services", l.Capabilities.Services,
		awsapi.Services(), aService)
	r.choices("localstack.capabilities.persisted", l.Capabilities.Persisted,
		awsapi.Services(), aService)
	var kinds []string
	for _, k := range awsapi.Kinds() {
		kinds = append(kinds, k.Service+"/"+k.Name)
	}
	r.choices("localstack.capabilities.missingKinds", l.Capabilities.MissingKinds, kinds, "a kind")
	for i, service := range c.Services {
		if !r.anyEmulator && !slices.Contains(l.Capabilities.Services, service) {
			remove := "remove it"
			if slices.ContainsFunc(c.Engines(), func(e engine.Engine) bool { return e.Service == service && c.runsServer(e) }) {
				remove += ", since the catalog's databases and caches run without it"
			}
			r.add(indexKey("services", i), "%q is not served by this lab's LocalStack; %s, or use an image that serves it "+
				"(see %s and awslab:localstack.capabilities.services)", service, remove, AuthTokenEnv)
		}
	}

	r.host("localstack.ingress.host", l.Ingress.Host)
	r.objectName("localstack.ingress.className", l.Ingress.ClassName)
	r.resources("localstack.ingress", l.Ingress.Resources, false)
	if r.isSet("localstack.ingress.port") {
		r.between("localstack.ingress.port", l.Ingress.Port, 1, 65535)
	}
	if r.isSet("localstack.ingress.nodePort") {
		r.between("localstack.ingress.nodePort", l.Ingress.NodePort, 30000, 32767)
	}
	if l.Ingress.URL != "" {
		u, err := url.Parse(l.Ingress.URL)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil ||
			strings.Trim(u.Path, "/") != "" || strings.HasSuffix(u.Hostname(), "amazonaws.com") {
			r.add("localstack.ingress.url", "%q is not the URL of a lab; "+
				"write a scheme, a host and perhaps a port, such as https://aws.example.com", redact(l.Ingress.URL))
		}
	}
}

func (l *LocalStack) validateImage(r *report) {
	const key = "localstack.image"
	m := imageForm.FindStringSubmatch(l.Image)
	if m == nil || !strings.Contains(m[1], "/") && m[2] == "" && m[3] == "" {
		r.add(key, "%q is not an image; write a repository and a tag, such as %s", redact(l.Image), versions.LocalStackImage)
		return
	}
	repository, tag, digest := m[1], m[2], m[3]
	version := "v" + tag
	// Tags after the last free release, floating ones included, need an account.
	free := (semver.IsValid(version) && semver.Compare(version, "v"+versions.LocalStack) <= 0) ||
		(tag == "" && digest != "")
	needsToken := strings.HasSuffix(repository, "/localstack-pro") ||
		(strings.HasSuffix(repository, "localstack/localstack") && !free)
	switch {
	case needsToken && l.AuthToken == "":
		r.add(key, "%q starts only with an auth token; export one as %s, or remove this key to use the free image",
			l.Image, AuthTokenEnv)
	case strings.HasSuffix(repository, "floci/floci") && tag != "" && !strings.HasSuffix(tag, "-compat"):
		r.add(key, "%q has no Python, which the prober runs on; write %s:%s-compat", l.Image, repository, tag)
	case tag == "" && digest == "":
		r.add(key, "%q has no tag; pin one, such as %s:%s", l.Image, repository, versions.LocalStack)
	}
}

func (l *LocalStack) validateEnv(r *report) {
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		key := childKey("localstack.env", name)
		switch {
		case len(validation.IsEnvVarName(name)) > 0:
			r.add(key, "%q is not a variable's name; write letters, digits and underscores, such as LS_LOG", name)
		case name == AuthTokenEnv:
			r.add(key, "would be stored as plain text; remove it, and export the token as %s", AuthTokenEnv)
		}
	}
}

// NotEmulated lists the stack's services that its emulator lacks. Only LoadForAnyEmulator leaves any.
func (c *Config) NotEmulated() []string {
	return slices.DeleteFunc(slices.Clone(c.Services), func(service string) bool {
		return !c.Lab() || slices.Contains(c.LocalStack.Capabilities.Services, service)
	})
}
