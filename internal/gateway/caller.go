package gateway

import (
	"encoding/xml"
	"io"
	"net/http"
	"path"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/lab/labaws"
)

// session names the session of a caller who has a role's key.
const session = "awslab"

// caller is who has signed a request.
type caller struct {
	// name is for the record.
	name      string
	principal iam.Principal
	identity
	// unlimited is true for the administrator and the provider.
	unlimited bool
	// byName is true for a key that names a role, which the emulator knows nothing of.
	byName bool
	// unknown is true if the key's role or user does not exist.
	unknown bool
}

func (v *view) caller(r *http.Request, key, region string) (caller, error) {
	role, byName := strings.CutPrefix(key, labaws.RoleKeyPrefix)
	switch {
	case key == "":
		return caller{name: trace.Anonymous}, nil
	case key == labaws.Key:
		return administrator(r), nil
	case byName:
		c, err := v.callerNamed(region, "Role", role, session)
		c.byName = true
		return c, err
	}
	// The emulator knows the keys that its IAM and STS have given out.
	arn, err := once(v, "key "+key, func() (string, error) {
		identity, err := v.askAs(key, region, "sts", "GetCallerIdentity")
		return identity.text("Arn"), err
	})
	if err != nil {
		return caller{}, err
	}
	owner, _ := awsapi.ParseARN(arn)
	switch {
	case owner.Type == "assumed-role" && strings.Contains(owner.Name, "/"):
		role, sessionName := path.Split(owner.Name)
		return v.callerNamed(region, "Role", path.Base(role), sessionName)
	case owner.Service == "iam" && owner.Type == "user" && owner.Account == awsapi.LabAccountID:
		return v.callerNamed(region, "User", owner.Name, "")
	}
	return administrator(r), nil
}

// administrator tells the provider from a person. It has the same key, and does not come through the Ingress.
func administrator(r *http.Request) caller {
	if strings.Contains(r.UserAgent(), "provider-aws") && r.Header.Get("X-Forwarded-For") == "" {
		return caller{name: trace.Provider, unlimited: true}
	}
	return caller{name: trace.Administrator, unlimited: true}
}

func (v *view) callerNamed(region, sort, name, session string) (caller, error) {
	id, err := v.identity(region, sort, name)
	c := caller{name: id.arn, identity: id, principal: iam.Principal{ARN: id.arn, Session: session}}
	if id.arn == "" {
		c.unknown = true
		c.name = "arn:" + awsapi.Partition(region) + ":iam::" + awsapi.LabAccountID + ":" + strings.ToLower(sort) + "/" + name
		c.principal.ARN = c.name
	}
	return c, err
}

// userID is that of a user, or of a role's session.
func (c caller) userID() string {
	if c.principal.Session == "" {
		return c.id
	}
	return c.id + ":" + c.principal.Session
}

// sayIdentity answers GetCallerIdentity.
func sayIdentity(w http.ResponseWriter, c caller) {
	result := struct {
		XMLName xml.Name `xml:"https://sts.amazonaws.com/doc/2011-06-15/ GetCallerIdentityResponse"`
		ARN     string   `xml:"GetCallerIdentityResult>Arn"`
		UserID  string   `xml:"GetCallerIdentityResult>UserId"`
		Account string   `xml:"GetCallerIdentityResult>Account"`
	}{ARN: c.principal.Caller(), UserID: c.userID(), Account: awsapi.LabAccountID}
	w.Header().Set("Content-Type", "text/xml")
	_, _ = io.WriteString(w, xml.Header)
	_ = xml.NewEncoder(w).Encode(result)
}
