"""Several halls as one: who owns each room, and how calls, lists and news reach across nodes.

A call goes from a connection's `relay`, over `links`, to the `reception` of the node that `tenancy`
has made the room's owner, under the lease that `roster` keeps. `node` puts these together.
"""
