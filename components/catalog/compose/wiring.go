package compose

import (
	"fmt"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/components/catalog/engine"
)

// wiringRules refuse a Workload's entries if one sends to another that AWS would not deliver to.
func (c Catalog) wiringRules(sends engine.Sends) (rules []extv1.ValidationRule) {
	target := strings.TrimSuffix("item."+sends.Key, ".")
	expand := strings.NewReplacer("LIST", "self[name]."+sends.Option, "TARGET", "self["+target+"]").Replace
	refuse := func(fault, why string) {
		faulty := fmt.Sprintf("has(LIST) && LIST.exists(item, %s)", fault)
		message := "%s." + sends.Option + " names %s, " + strings.ReplaceAll(why, "%", "%%")
		rules = append(rules, extv1.ValidationRule{
			Rule: expand("!self.exists(name, " + faulty + ")"),
			MessageExpression: expand(fmt.Sprintf(
				"%s.format(self.filter(name, %s).map(name, [name, LIST.filter(item, %s).map(item, %s)[0]])[0])",
				literal(message), faulty, fault, target)),
		})
	}
	exists, engines := target+" in self && ", strings.Join(sends.To, " or ")
	refuse("!("+target+" in self)", "which is not an entry of this Workload; name one whose engine is "+engines)
	refuse(exists+"!(TARGET.engine in "+literal(sends.To)+")", "whose engine is not "+engines+"; name another entry")
	refuse(exists+"has(TARGET.fifo) && TARGET.fifo",
		"which is a FIFO queue, and AWS does not deliver to one from there; name a standard queue")
	regionOf := func(entry string) string { return fmt.Sprintf("(has(%s.region) ? %[1]s.region : %q)", entry, c.Region) }
	refuse(exists+regionOf("TARGET")+" != "+regionOf("self[name]"),
		"which is in another region; name an entry in the same one")
	for _, e := range c.Engines {
		if e.AsTarget != nil && !c.Installed(e.AsTarget.Service) && slices.Contains(sends.To, e.Name) {
			refuse(fmt.Sprintf("%sTARGET.engine == %q", exists, e.Name),
				fmt.Sprintf("but %s; add %s to awslab:services", e.AsTarget.Because, e.AsTarget.Service))
		}
	}
	return rules
}
