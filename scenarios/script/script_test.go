package script_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/suite"
)

func TestScript(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Script")
}

func parse(text string) (script.Scenario, error) {
	file, err := userfile.New("s.yaml", []byte(text))
	if err != nil {
		return script.Scenario{}, err
	}
	return script.Parse(file)
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

const clean = `source: |
  CREATE TABLE t (
    id INT
  );
job: --tables t
also-stopped: true
steps:
  - start
  - workload: {seed: 7}
  - expect: {t: [[007, null, "null"]]}
  - verify: equal
`

var _ = Describe("A scenario file", func() {
	It("keeps values as they are written", func() {
		Expect(must(parse(clean)).Steps[2].Rows[0].Rows).To(Equal([][]*string{{new("007"), nil, new("null")}}))
	})

	DescribeTable("means the same as people save it",
		func(old, replacement string) {
			Expect(clean).To(ContainSubstring(old))
			Expect(must(parse(strings.ReplaceAll(clean, old, replacement))).YAML()).To(Equal(must(parse(clean)).YAML()))
		},
		Entry("with CRLF", "\n", "\r\n"),
		Entry("with a byte-order mark", "source:", "\ufeffsource:"),
		Entry("with a comment in Chinese", "- start", "- start # 启动同步"),
		Entry("with a quoted number", "seed: 7", `seed: "7"`),
		Entry("with keywords in capitals", "verify: equal", "Verify: EQUAL"),
		Entry("with a field in capitals", "steps:", "Steps:"),
		Entry("with another word for true", "true", "Yes"),
		Entry("with a colon after a bare step", "- start", "- start:"),
		Entry("with flags as a list", "--tables t", "[--tables t]"),
	)

	DescribeTable("is refused with its place and the cause",
		func(text, message string) { Expect(parse(text)).Error().To(MatchError(ContainSubstring(message))) },
		Entry(nil, "", "s.yaml:1:1: the scenario checks nothing"),
		Entry(nil, "steps: [start]", "checks nothing"),
		Entry(nil, "step: []", `s.yaml:1:1: unknown field "step"; did you mean "steps"?`),
		Entry(nil, "steps:\n  - starrt", `s.yaml:2:5: unknown step "starrt"; did you mean "start"?`),
		Entry(nil, "steps:\n  - start:\n    verify: equal", "s.yaml:3:5: a step has one name"),
		Entry(nil, "steps: [expect: {}]", "expected a mapping"),
		Entry(nil, "steps: [expect: {t: }]", "or [] for none"),
		Entry(nil, "steps: [expect: {t: [1, a]}]", "expected a list of rows"),
		Entry(nil, "steps: [expect-query: {sql: SELECT 1}]", `"rows" is missing`),
		Entry(nil, `steps: [expect-error: ""]`, "expected text"),
		Entry(nil, "steps: [verify]", "one of equal, different"),
		Entry(nil, "steps: [sleep: 5]", "such as 500ms"),
		Entry(nil, "steps: [workload: {writers: 0}]", "from 1 to 64"),
		Entry(nil, "needs: {source: newest}", "expected a version"),
		Entry(nil, "needs: {source-settings: {a b: 1}}", "not the name of a server variable"),
		Entry(nil, "steps: "+strings.Repeat("[", 99), "deeper than the limit"),
	)

	DescribeTable("is exclusive if its SQL reaches beyond its databases",
		func(sql string, exclusive bool) {
			Expect(script.Scenario{Steps: []script.Step{{SQL: []string{sql}}}}.Exclusive()).To(Equal(exclusive))
		},
		Entry(nil, "SELECT 1; set global read_only = 1", true),
		Entry(nil, "SET a = 1, @@GLOBAL.b = 2", true),
		Entry(nil, "-- rotate\nFLUSH LOGS", true),
		Entry(nil, "/* rotate */ FLUSH LOGS", true),
		Entry(nil, "CREATE USER 'a'@'%'", true),
		Entry(nil, "XA START 'x'", true),
		Entry(nil, "DROP DATABASE IF EXISTS shop", true),
		Entry(nil, "USE `shop`;", true),
		Entry(nil, "CREATE DATABASE ${ROWTALLY_SOURCE_DATABASE}_2; USE ${ROWTALLY_SOURCE_DATABASE}_2", false),
		Entry(nil, "SET sql_mode = @@global.sql_mode", false),
		Entry(nil, "CREATE TABLE user (flush INT)", false),
	)

	It("is read back as it was written, whatever its SQL and values hold", func() {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[A-Z]{2}[ a:#'"\\\[\]{},&*|>é😀-]{0,12}`))
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			sql := rapid.SliceOfN(text.Filter(func(s string) bool { return strings.TrimSpace(s) != "" }), 1, 3).Draw(t, "sql")
			rows := [][]*string{{new(text.Draw(t, "value")), nil}}
			written := script.Scenario{Steps: []script.Step{
				{Kind: script.OnSource, SQL: sql}, {Kind: script.Expect, Rows: []script.Rows{{Table: "t", Rows: rows}}},
			}}.YAML()
			read, err := parse(written)
			g := NewWithT(t)
			g.Expect(err).NotTo(HaveOccurred(), written)
			g.Expect(read.Steps[0].SQL).To(Equal(sql), written)
			g.Expect(read.Steps[1].Rows[0].Rows).To(Equal(rows), written)
		})
	})
})

var _ = Describe("The language's references", func() {
	validate := func(text []byte) error {
		document := must(jsonschema.UnmarshalJSON(bytes.NewReader(must(yaml.YAMLToJSON(text)))))
		return must(jsonschema.NewCompiler().Compile("schema.json")).Validate(document)
	}

	It("have a schema that takes the built-in suite, and no typo", func() {
		for _, name := range must(fs.Glob(suite.Files, "*/*.yaml")) {
			Expect(validate(must(suite.Files.ReadFile(name)))).To(Succeed(), name)
		}
		Expect(validate([]byte("steps: [workload: {sed: 1}]"))).NotTo(Succeed())
	})

	It("have a schema with exactly the fields and steps that the parser knows", func() {
		var root node
		Expect(json.Unmarshal(must(os.ReadFile("schema.json")), &root)).To(Succeed())
		steps := root.Properties["steps"].Items.AnyOf[1].Properties
		Expect(steps).To(HaveLen(len(script.Kinds())))
		for _, kind := range script.Kinds() {
			Expect(steps).To(HaveKey(string(kind)))
		}
		for around, n := range map[string]node{
			"%s": root, "needs: %s": root.Properties["needs"], "steps: [workload: %s]": steps["workload"],
			"steps: [expect-query: %s]": steps["expect-query"], "steps: [verify: %s]": steps["verify"].AnyOf[1],
			"steps: [expect-error: %s]": steps["expect-error"].AnyOf[1],
		} {
			_, err := parse(strings.Replace(around, "%s", "{zzzzzzzzzzzzzzzzzzzzzzzz: 1}", 1))
			Expect(err).To(HaveOccurred())
			_, known, _ := strings.Cut(strings.TrimSuffix(err.Error(), ")"), "expected one of ")
			Expect(n.Properties).To(HaveLen(strings.Count(known, ",")+1), known)
			for name := range strings.SplitSeq(known, ", ") {
				Expect(n.Properties).To(HaveKey(name))
			}
		}
	})

	It("have a page that names every step, with examples that parse", func() {
		page := string(must(os.ReadFile("../../docs/scenarios.md")))
		for _, kind := range script.Kinds() {
			Expect(page).To(MatchRegexp("`%s[`:]", kind))
		}
		examples := regexp.MustCompile("(?s)```yaml\n([^`]*steps:[^`]*)```").FindAllStringSubmatch(page, -1)
		Expect(examples).NotTo(BeEmpty())
		for _, example := range examples {
			must(parse(example[1]))
		}
	})
})

// node is the part of JSON Schema that holds names.
type node struct {
	Properties map[string]node
	Items      *node
	AnyOf      []node
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !strings.HasPrefix(err.Error(), "s.yaml") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
