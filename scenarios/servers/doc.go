// Package servers starts throwaway MySQL servers.
//
// A server is a container when Docker answers. Otherwise it is a mysqld of the
// wanted version from PATH, or one that micromamba, mamba or conda installs into
// the user's cache. It writes a row binlog, trades durability for speed, and is
// removed with its data when it is closed or this process dies.
package servers
