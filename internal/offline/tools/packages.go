package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/versions"
)

// The programs that come from conda-forge.
var (
	Kubernetes = conda("kubernetes", "Kubernetes "+versions.Kubernetes+", CoreDNS and Traefik",
		"kubernetes-server="+versions.Kubernetes, "kubernetes-node="+versions.Kubernetes,
		"kubernetes-client="+versions.Kubernetes,
		"coredns="+versions.CoreDNS, "traefik="+versions.Traefik)
	Python = conda("python", "moto "+versions.Moto+" and the AWS CLI",
		"python="+versions.Python, "moto="+versions.Moto, "flask", "flask-cors", "cloudpickle", "cbor2",
		"awscli="+versions.AWSCLI)
	Terraform = conda("terraform-provider-aws", "terraform-provider-aws "+versions.TerraformProvider,
		"terraform-provider-aws="+versions.TerraformProvider)
	Redis = conda("redis", "Redis", "redis-server="+versions.Redis)
)

// Servers has the program of each image that the catalog's engines run in a lab, by that image.
var Servers = map[string]Tool{
	"docker.io/library/postgres:15.18": postgres("PostgreSQL 15", "15.18"),
	"docker.io/library/postgres:16.14": postgres("PostgreSQL 16", "16.14"),
	"docker.io/library/postgres:17.10": postgres("PostgreSQL 17", "17.10"),
	"docker.io/library/postgres:18.4":  postgres("PostgreSQL 18", "18.4"),
	"docker.io/valkey/valkey:9.1.0":    conda("valkey", "Valkey", "valkey-server=9.1.0"),
}

func conda(name, title string, specs ...string) Tool {
	return Tool{Name: name, Step: "fetch " + title, Needs: "micromamba",
		Recipe: strings.Join(specs, " "), Get: func(ctx context.Context, dir string) error {
			args := append([]string{"create", "--yes", "--quiet", "--prefix", dir,
				"--channel", "conda-forge", "--override-channels"}, specs...)
			_, err := run.Options{Env: []string{"PYTHONDONTWRITEBYTECODE="}}.Output(ctx, "micromamba", args...)
			return err
		}}
}

// TerraformBinary is the path of the Terraform provider's binary.
func TerraformBinary() string {
	matches, _ := filepath.Glob(Terraform.Path("plugins/*/hashicorp/aws/*/*/terraform-provider-aws*"))
	return strings.Join(matches, "")
}

// SchemaFile is the name of the file in Schemas.
const SchemaFile = "schemas.pb"

// Schemas has Terraform's schemas of the kinds in the table. It needs Terraform.
var Schemas = func() Tool {
	var types []string
	for _, row := range table.Rows("") {
		types = append(types, row.TerraformType())
	}
	return Tool{Name: "schemas", Step: "read Terraform's schemas", Recipe: fmt.Sprint(Terraform.Recipe, types),
		Get: func(ctx context.Context, dir string) error {
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			return terraform.ExtractSchemas(ctx, TerraformBinary(), filepath.Join(dir, SchemaFile), types)
		}}
}()

// Runtime has containerd, runc and the CNI plugins. They are unpacked rather
// than installed: containerd's package starts a service and clashes with Docker's.
var Runtime = Tool{Name: "runtime", Step: "unpack containerd, runc and the CNI plugins",
	Needs: "apt-get", Recipe: "1", Get: func(ctx context.Context, dir string) error {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		if err := apt(ctx, dir, "download", "containerd", "runc", "containernetworking-plugins"); err != nil {
			return err
		}
		archives, _ := filepath.Glob(filepath.Join(dir, "*.deb"))
		for _, archive := range archives {
			if err := run.Do(ctx, "dpkg-deb", "--extract", archive, dir); err != nil {
				return err
			}
			if err := os.Remove(archive); err != nil {
				return err
			}
		}
		return nil
	}}

// HostCNI is the folder of this machine's CNI plugins, or "".
func HostCNI() string {
	for _, dir := range []string{"/usr/lib/cni", "/usr/libexec/cni", "/opt/cni/bin"} {
		if _, err := os.Stat(filepath.Join(dir, "host-local")); err == nil {
			return dir
		}
	}
	return ""
}

// HostRuntime reports whether this machine has all that Runtime has.
func HostRuntime() bool {
	return HostCNI() != "" && Has("containerd") && Has("ctr") && Has("runc")
}

// Has reports whether a program is on PATH.
func Has(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Install installs Debian packages on this machine.
func Install(ctx context.Context, packages ...string) error {
	return apt(ctx, "", append([]string{"install", "--yes", "--no-install-recommends"}, packages...)...)
}

// apt tries again with new package lists, which a fresh machine lacks.
func apt(ctx context.Context, dir string, args ...string) error {
	in := run.Options{Dir: dir, Env: []string{"DEBIAN_FRONTEND=noninteractive"}}
	if _, err := in.Output(ctx, "apt-get", args...); err == nil {
		return nil
	}
	if _, err := in.Output(ctx, "apt-get", "update"); err != nil {
		return err
	}
	_, err := in.Output(ctx, "apt-get", args...)
	return err
}
