"""The store of live state, in memory."""


class MemoryDocuments:
    def __init__(self):
        self.values = {}

    def get(self, key, kind):
        return kind.model_validate_json(self.values[key]) if key in self.values else None

    def put(self, key, value):
        self.values[key] = value.model_dump_json()

    def create(self, key, value):
        is_new = key not in self.values
        self.values.setdefault(key, value.model_dump_json())
        return is_new

    def update(self, key, kind, change):
        self.put(key, change(self.get(key, kind)))
        return self.get(key, kind)

    def delete(self, key):
        self.values.pop(key, None)

    def erase(self, group):
        self.values = {key: value for key, value in self.values.items() if key[0] != group}

    def names(self, prefix):
        return sorted(
            name
            for group, name in self.values
            if group == prefix.group and name.startswith(prefix.name)
        )

    def under(self, prefix, kind):
        return {name: self.get((prefix.group, name), kind) for name in self.names(prefix)}
