"""Several servers as one: who owns each room, and how calls and notices reach across nodes.

A call goes from the `proxy` of its connection's node, over `circuits`, to the `host` of the node
that `ownership` has made the room's owner, under the lease that `membership` keeps. `node` puts
these together, and `single_node` stands in its place on a server that has no database to share.
"""
