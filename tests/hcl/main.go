// Prints a file of HCL as JSON, by HashiCorp's own parser. It fails if the file is malformed, or is
// not laid out as `terraform fmt` would.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// A block's key is its type and labels, joined by dots. What is no constant becomes {"code": ...}.
func describe(body *hclsyntax.Body, source []byte) map[string]any {
	found := map[string]any{}
	for name, attribute := range body.Attributes {
		if value, problems := attribute.Expr.Value(nil); problems.HasErrors() {
			found[name] = map[string]string{"code": string(attribute.Expr.Range().SliceBytes(source))}
		} else {
			found[name] = ctyjson.SimpleJSONValue{Value: value}
		}
	}
	for _, block := range body.Blocks {
		key := strings.Join(append([]string{block.Type}, block.Labels...), ".")
		if found[key] != nil {
			log.Fatalf("two blocks are named %s", key)
		}
		found[key] = describe(block.Body, source)
	}
	return found
}

func main() {
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	file, problems := hclsyntax.ParseConfig(source, os.Args[1], hcl.InitialPos)
	if problems.HasErrors() {
		log.Fatal(problems)
	}
	if formatted := hclwrite.Format(source); !bytes.Equal(formatted, source) {
		log.Fatalf("terraform fmt would write:\n%s", formatted)
	}
	if err := json.NewEncoder(os.Stdout).Encode(describe(file.Body.(*hclsyntax.Body), source)); err != nil {
		log.Fatal(err)
	}
}
