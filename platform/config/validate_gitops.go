package config

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	webRepository = regexp.MustCompile(`^(https?|git)://[\w.-]+(:\d+)?/[\w./~%+-]*$`)
	sshRepository = regexp.MustCompile(`^(ssh://([\w.-]+@)?[\w.-]+(:\d+)?/|[\w.-]+@[\w.-]+:)[\w./~%+-]+$`)
	revisionForm  = regexp.MustCompile(`^\w[\w./+@-]*$`)
)

func (c *Config) validateGitOps(r *report) {
	g := c.GitOps
	if g == nil {
		return
	}
	switch {
	case g.NodePath != "" && !c.Lab():
		r.add("gitops.nodePath", "%q serves a local folder, which only a lab may do; use repoURL", g.NodePath)
	case g.NodePath != "" && !path.IsAbs(g.NodePath):
		r.add("gitops.nodePath", "%q is not an absolute path; start it with /", g.NodePath)
	case g.NodePath == "" && g.RepoURL == "" && !c.Lab():
		r.add("gitops.repoURL", "is missing; write one such as https://git.example.com/infra.git")
	}
	r.repository("gitops", g.RepoURL, g.Path, g.Revision, g.Token, g.SSHKey)
	r.label("gitops.namespace", g.Namespace)
	r.host("gitops.host", g.Host)
	r.objectName("gitops.className", g.ClassName)
	r.resources("gitops", g.Resources, c.Production)
}

func (r *report) repository(key, url, folder, revision string, token, sshKey Secret) {
	ssh := sshRepository.MatchString(url)
	switch {
	case url == "":
	case !ssh && strings.Contains(url, "@"):
		r.add(key+".repoURL", "%q holds credentials; take the token out, and %s",
			redact(url), howToSet(key+".token", r.lab))
	case !ssh && !webRepository.MatchString(url):
		r.add(key+".repoURL", "%q is not a Git URL; write one such as https://git.example.com/infra.git or "+
			"git@git.example.com:infra.git", url)
	case token != "" && !strings.HasPrefix(url, "https://"):
		r.add(key+".token", "needs an https:// repoURL; change the URL, or use sshKey")
	case sshKey != "" && !ssh:
		r.add(key+".sshKey", "needs an SSH repoURL; change the URL, or use token")
	}
	if sshKey != "" && sshKey != Encrypted && !strings.Contains(string(sshKey), "PRIVATE KEY-----") {
		r.add(key+".sshKey", "is not a private key; take the key file's content, and %s", howToSet(key+".sshKey", r.lab))
	}
	if !filepath.IsLocal(folder) || strings.Contains(folder, `\`) {
		r.add(key+".path", "%q is not a folder inside the repository; write a relative one, such as overlays/lab", folder)
	}
	r.match(key+".revision", revision, revisionForm, "a branch, tag or commit", "main")
}
