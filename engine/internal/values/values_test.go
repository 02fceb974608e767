package values

import (
	"encoding/json"
	"flag"
	"math"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/engine/schema"
)

func TestValues(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Values")
}

var _ = BeforeSuite(func() { Expect(flag.Set("rapid.seed", "1")).To(Succeed()) })

var anyValue = rapid.OneOf(rapid.Just[[]byte](nil), rapid.Just(Absent), rapid.Map(rapid.String(), func(s string) []byte { return append([]byte{}, s...) }))

var _ = Describe("A stored row", func() {
	It("keeps NULL, absent and empty apart", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			row := Row(rapid.SliceOfN(anyValue, 1, 8).Draw(t, "row"))
			decoded, rest, err := Decode(row.Append(nil))
			Expect(err).NotTo(HaveOccurred())
			Expect(rest).To(BeEmpty())
			for i, value := range row {
				Expect(string(decoded[i])).To(Equal(string(value)))
				Expect([]bool{decoded[i] == nil, IsAbsent(decoded[i])}).To(Equal([]bool{value == nil, IsAbsent(value)}))
			}
		})
	})

	It("is refused when it is cut short", func() {
		stored := Row{[]byte("one"), nil, []byte("three")}.Append(nil)
		for end := range stored {
			_, _, err := Decode(stored[:end])
			Expect(err).To(HaveOccurred())
		}
	})
})

var _ = Describe("A number", func() {
	It("has one spelling, which is the same double", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			f := rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "f")
			scientific, _ := parseDecimal(appendFloat(nil, f))
			plain, _ := parseDecimal(strconv.AppendFloat(nil, f, 'f', -1, 64))
			Expect(plain).To(Equal(scientific))
			Expect(strconv.ParseFloat(string(plain.appendTo(nil)), 64)).To(BeNumerically("==", f))
		})
	})
})

var _ = Describe("JSON", func() {
	DescribeTable("is written so that no number changes",
		func(document, sql string) {
			column := schema.Column{DataType: "json", Type: "json"}
			Expect(string(NewField(0, column, column, time.UTC).AppendSQL(nil, []byte(document)))).To(Equal(sql))
		},
		Entry(nil, `{"a": [1.5, 18446744073709551615, "0.30000000000000004"]}`, `_utf8mb4'{"a": [1.5, 18446744073709551615, "0.30000000000000004"]}'`),
		Entry(nil, `0.30000000000000004`, `CAST(0.30000000000000004e0 AS JSON)`),
		Entry(nil, `[19.500,[true]]`, `CAST(JSON_ARRAY(19.500,CAST(_utf8mb4'[true]' AS JSON)) AS JSON)`),
		Entry(nil, `{"it's\n": 1e300}`, "CAST(JSON_OBJECT(_utf8mb4'it\\'s\n',1e300) AS JSON)"),
		Entry(nil, `[18446744073709551616]`, `CAST(JSON_ARRAY(18446744073709551616) AS JSON)`),
	)

	It("has one canonical form for any spacing and escaping, and another for another document", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			document := rapid.MapOf(rapid.String(), rapid.SliceOf(rapid.String())).Draw(t, "document")
			compact, _ := json.Marshal(document)
			Expect(canonicalJSON(printJSON(compact))).To(Equal(canonicalJSON(compact)))
			document["<"] = append(document["<"], "")
			other, _ := json.Marshal(document)
			Expect(canonicalJSON(other)).NotTo(Equal(canonicalJSON(compact)))
		})
		Expect(canonicalJSON([]byte(`[1.0, 1e2, 0.50]`))).To(Equal(canonicalJSON([]byte(`[1,100,5e-1]`))))
	})
})

var _ = DescribeTable("A value for a column of another type",
	func(from, to schema.Column, value, want string) {
		fitted, err := NewField(0, from, to, time.UTC).Fit(Row{[]byte(value)})
		if err != nil {
			Expect("error: " + err.Error()).To(ContainSubstring(want))
			Expect(want).To(HavePrefix("error"))
		} else {
			Expect(string(fitted)).To(Equal(want))
		}
	},
	Entry("drops only zeros", column("decimal", "(6,3)", 3), column("decimal", "(6,1)", 1), "1.500", "1.5"),
	Entry("is not rounded", column("decimal", "(6,3)", 3), column("int", "", 0), "1.500", "error: the target column would round"),
	Entry("fits a FLOAT exactly", column("double", "", 0), column("float", "", 0), "5e-01", "5e-01"),
	Entry("or not at all", column("double", "", 0), column("float", "", 0), "1e-01", "error"),
	Entry("keeps every digit in a DOUBLE", column("bigint", "", 0), column("double", "", 0), "9007199254740993", "error"),
	Entry("is no two-digit year", column("int", "", 0), column("year", "", 0), "20", "error"),
	Entry("keeps its time of day", column("datetime", "", 0), column("date", "", 0), "2020-01-01 00:00:01", "error"),
	Entry("finds its label", column("enum", "('a','b')", 0), column("enum", "('b','A')", 0), "2", "1"),
	Entry("in its own letter case", column("enum", "('a','b')", 0), column("enum", "('b','A')", 0), "1", `error: the target column has no member "a"`),
	Entry("finds its members", column("set", "('a','b')", 0), column("set", "('c','b','a')", 0), "3", "6"),
	Entry("keeps its trailing space", column("varchar", "(4)", 0), column("char", "(4)", 0), "a ", "error"),
)

func column(dataType, parameters string, scale int) schema.Column {
	return schema.Column{DataType: dataType, Type: dataType + parameters, Scale: scale}
}
