package plan

// goneAnnotation marks a main part whose resource the provider does not find.
const goneAnnotation = "platform.io/gone"

// isMissed reports whether a cluster has looked for the entry's resource in vain. It may be called on nil.
func (e *entry) isMissed() bool {
	if e == nil || !e.owner.side.live {
		return false
	}
	main := e.part("main")
	return main != nil && main.GetAnnotations()[goneAnnotation] != ""
}

// isGone is isMissed for a resource that AWS once had.
func (e *entry) isGone() bool { return e.isMissed() && !e.part("main").missing() }

func (e *entry) makesWhatIsMissing() bool {
	whenGone := e.option("whenGone")
	return e.option("restoreFrom") != nil || whenGone == "StartEmpty" || (whenGone == nil && e.owner.side.config.Lab())
}

// showGone is about an entry whose resource has been deleted in AWS.
func (x changes) showGone(e *entry) {
	if !e.makesWhatIsMissing() {
		x.set(e, Gone).note("it was deleted in AWS, and is not made again. Restore it as docs/restoring.md says, " +
			"or set whenGone: StartEmpty")
		return
	}
	c := x.set(e, Create)
	if backup := e.option("restoreFrom"); backup != nil {
		c.note("it is gone from AWS, and this restores it from %v", backup)
	} else {
		c.note("it is gone from AWS, and this makes it again, EMPTY, under the name that a restore would need")
	}
}
