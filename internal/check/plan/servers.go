package plan

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// serverKind is what a lab runs a catalog entry's database or cache as.
var serverKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}

func isServer(u *unstructured.Unstructured) bool {
	return u.GroupVersionKind().GroupKind() == serverKind
}

func (o *object) addServer(u *unstructured.Unstructured, part, source string) {
	o.servers = append(o.servers, o.asResource(u, part, source))
}

// compareServers adds what happens to the databases and caches that an object has in a lab's cluster.
func (p *Plan) compareServers(objects pair[object]) {
	var before, after []*resource
	if objects.was != nil {
		before = objects.was.servers
	}
	if objects.now != nil {
		after = objects.now.servers
	}
	for _, server := range match(before, after, (*resource).GetName) {
		switch {
		case server.was == nil && server.now.was != nil:
			p.updateServer(server.now.was, server.now)
		case server.now == nil && server.was.handedOver:
		case server.was == nil:
			p.add(Create, server.now).note("the lab runs this server in its cluster")
		case server.now == nil:
			p.removeServer(server.was, objects.now)
		default:
			p.updateServer(server.was, server.now)
		}
	}
}

func (r *resource) volumePolicy() any {
	return lookUp(r.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
}

func (p *Plan) removeServer(r *resource, owner *object) {
	c := p.addRemoval(r, owner)
	if r.volumePolicy() != "Delete" || owner.retains(r) {
		c.note("the lab's server stops, and its volume stays in the cluster")
		return
	}
	c.Action, c.losesData = Delete, true
	c.note("the lab's server is removed, and ITS DATA IS DELETED WITH IT. To keep it, first merge %s", r.howToKeep())
}

func (p *Plan) updateServer(was, r *resource) {
	c := newChange(Update, r)
	differs := func(path string, old, now any) bool {
		if canonical(old) == canonical(now) {
			return false
		}
		c.Fields = append(c.Fields, Field{Path: path, Old: old, New: now})
		return true
	}
	const restart = "this restarts the lab's server at once, and connections are dropped"
	if differs("image", was.image(), r.image()) {
		c.note(restart)
	}
	if r.rotates(was) {
		const option = "passwordGeneration"
		differs(option, was.entry.option(option), r.entry.option(option))
		c.note(rotation)
		c.note(restart)
	}
	if differs("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", was.volumePolicy(), r.volumePolicy()) {
		c.note("from now on, removing the object %s its volume", deletesOrKeeps(r.volumePolicy() == "Delete"))
	}
	refuseOlderServer(c, was)
	if len(c.Fields) > 0 {
		p.Changes = append(p.Changes, c)
	}
}

func (r *resource) image() string {
	containers := blocksOf(lookUp(r.Object, "spec", "template", "spec", "containers"))
	return fmt.Sprint(itemAt(containers, 0)["image"])
}
