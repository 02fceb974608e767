package conn_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/engine/conn"
)

// These specs only parse. No host named here is ever dialled.
var _ = Describe("a URL", func() {
	at := func(address, user, password, database string) conn.Endpoint {
		return conn.Endpoint{Network: "tcp", Address: address, User: user, Password: conn.Secret(password), Database: database}
	}
	socket := conn.Endpoint{Network: "unix", Address: "/run/my sql.sock", User: "u", Database: "d"}

	DescribeTable("is read", func(text string, want conn.Endpoint) {
		Expect(conn.Parse(text)).To(Equal(want))
		Expect(conn.Parse(want.URL())).To(Equal(want))
	},
		Entry(nil, "mysql://u:p@h:4000/d", at("h:4000", "u", "p", "d")),
		Entry(nil, " MySQL://u@h\n", at("h:3306", "u", "", "")),
		Entry(nil, "mysql://u:p@ss/w#r?d:100%@h:4000/d", at("h:4000", "u", "p@ss/w#r?d:100%", "d")),
		Entry(nil, "mysql://u:12/34@h/d", at("h:3306", "u", "12/34", "d")),
		Entry(nil, "mysql://me@azure:p%40+@h/a%2Fb", at("h:3306", "me@azure", "p@+", "a/b")),
		Entry(nil, "mysql://u@[fe80::1%25eth0]:4000/库", at("[fe80::1%eth0]:4000", "u", "", "库")),
		Entry(nil, "jdbc:mysql://h:4000/d?user=u&password=a@b/c&useUnicode=true&serverTimezone=Asia/Shanghai", at("h:4000", "u", "a@b/c", "d")),
		Entry(nil, "u:p@/?s@tcp(h:4000)/d?parseTime=true&loc=Asia/Tokyo", at("h:4000", "u", "p@/?s", "d")),
		Entry(nil, "u@tcp([::1])/d", at("[::1]:3306", "u", "", "d")),
		Entry(nil, "u@unix(/run/my sql.sock)/d", socket),
		Entry(nil, "mysql://u@localhost/d?socket=/run/my%20sql.sock", socket),
	)

	DescribeTable("asks for TLS in any driver's words", func(query string, mode conn.TLSMode) {
		Expect(conn.Parse("mysql://h/?" + query)).To(HaveField("TLS.Mode", mode))
	},
		Entry(nil, "ssl-mode=VERIFY_IDENTITY", conn.TLSVerifyIdentity),
		Entry(nil, "sslMode=required&useSSL=false", conn.TLSRequired),
		Entry(nil, "useSSL=true", conn.TLSRequired),
		Entry(nil, "verifyServerCertificate=true&useSSL=true", conn.TLSVerifyCA),
		Entry(nil, "useSSL=false", conn.TLSDisabled),
		Entry(nil, "tls=true", conn.TLSVerifyIdentity),
		Entry(nil, "tls=skip-verify", conn.TLSRequired),
	)

	DescribeTable("prefers TLS by default, unless the traffic stays on the machine", func(text string, preferred bool) {
		e, err := conn.Parse(text)
		Expect(err).NotTo(HaveOccurred())
		config, err := e.Config()
		Expect(err).NotTo(HaveOccurred())
		Expect(config.TLS != nil).To(Equal(preferred))
	},
		Entry(nil, "mysql://db.invalid", true),
		Entry(nil, "mysql://localhost", false),
		Entry(nil, "mysql://[::1]", false),
		Entry(nil, "u@unix(/s)/", false),
	)

	It("counts Connector/J's timeout in milliseconds", func() {
		Expect(conn.Parse("jdbc:mysql://h/?connectTimeout=1500")).To(HaveField("ConnectTimeout", 1500*time.Millisecond))
	})

	DescribeTable("is refused without showing the password", func(text, message string) {
		_, err := conn.Parse(text)
		Expect(err).To(MatchError(ContainSubstring(message)))
		Expect(err.Error()).NotTo(ContainSubstring("hunter"))
	},
		Entry(nil, "", "expected mysql://"),
		Entry(nil, "postgres://u:hunter2@h/d", "expected mysql://"),
		Entry(nil, "u:hunter2@h:4000/d", "expected mysql://"),
		Entry(nil, "mysql://u:hunter2/d", "expected mysql://"),
		Entry(nil, "mysql://u:hunter2@a,b/d", "one host"),
		Entry(nil, "mysql://u:hunter2@h:99999/d", "the port must be"),
		Entry(nil, "mysql://u:hunter2@h/d?ssl-mod=required", `did you mean "ssl-mode"?`),
		Entry(nil, "mysql://u:hunter2@h/d?ssl-mode=on", "expected disabled, preferred"),
		Entry(nil, "mysql://u:a@b?hunter=2@h/d", "write @ as %40"),
		Entry(nil, "jdbc:mysql://h/d?trustCertificateKeyStorePassword=hunter2", "name PEM files"),
	)

	It("hides the password wherever it is printed", func() {
		e := at("h:1", "u", "hunter2", "d")
		Expect(fmt.Sprintf("%v %+v %#v %s", e, e, e, e.Password)).NotTo(ContainSubstring("hunter"))
	})

	It("carries any user, password and database", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("@:/?#%&=+ a1"))))
			want := at("h:1", text.Draw(t, "user"), text.Draw(t, "password"), text.Draw(t, "database"))
			want.TLS.CA = text.Draw(t, "ca")
			if got, err := conn.Parse(want.URL()); err != nil || got != want {
				t.Fatalf("%s came back as %s, %v", want.URL(), got.URL(), err)
			}
		})
	})
})

// FuzzParse holds that whatever is accepted survives a trip through its URL.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"mysql://u:p@s@[::1]:1/d?ssl-mode=required&timeout=1s", "jdbc:mysql://h/d?user=u&socket=/s", "u:p@tcp(h:1)/d?tls=true", "mysql://库"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := conn.Parse(text)
		if err != nil || len(text) > 1000 {
			return
		}
		if again, err := conn.Parse(e.URL()); err != nil || again != e {
			t.Fatalf("%s came back as %s, %v", e.URL(), again.URL(), err)
		}
	})
}
