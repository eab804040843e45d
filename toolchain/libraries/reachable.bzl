"""Walks a graph that may have cycles."""

visibility("private")

def reachable(edges, starts):
    """Lists nodes, each once.

    Args:
      edges: For every node, the list of those that it leads to.
      starts: The first nodes.

    Returns:
      Those nodes and all that they lead to, the nearest first.
    """
    found = {node: None for node in starts}
    for index in range(len(edges) + len(starts)):
        if index < len(found):
            found.update({node: None for node in edges.get(found.keys()[index], [])})
    return found.keys()
