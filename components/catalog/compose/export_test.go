package compose

// These are for the tests.
var (
	Parse  = parse
	Resets = resets
)

// Answering returns a Renderer that Crossplane has given these answers, by the key of each request.
func (r *Renderer) Answering(answers map[string]any) *Renderer {
	return &Renderer{r.catalog, r.templates, answers}
}
