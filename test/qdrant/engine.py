"""A collection on Qdrant's own engine, spoken to in the JSON of Qdrant's REST API.

Storage, filters, scores and paging are the engine's. Only strict mode is ours.
"""

from pathlib import Path
from typing import Any

import qdrant_edge as edge

Json = dict[str, Any]


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Collection:
    def __init__(self, folder: Path, body: Json) -> None:
        distance = getattr(edge.Distance, body["vectors"]["distance"])
        vectors = edge.EdgeVectorParams(body["vectors"]["size"], distance)
        config = edge.EdgeConfig(vectors, wal_enabled=False)
        self.shard = edge.EdgeShard.create(str(folder), config)

    def info(self, _: Json) -> Json:
        indexes = self.shard.info().payload_schema
        return {"payload_schema": {k: {"points": v.points} for k, v in indexes.items()}}

    def index(self, body: Json) -> Json:
        options = dict(body["field_schema"])
        kinds = {"keyword": edge.KeywordIndexParams, "integer": edge.IntegerIndexParams}
        schema = kinds[options.pop("type")](**options)
        return self._update(
            edge.UpdateOperation.create_field_index(body["field_name"], schema)
        )

    def upsert(self, body: Json) -> Json:
        points = [edge.Point(**point) for point in body["points"]]
        return self._update(edge.UpdateOperation.upsert_points(points))

    def delete(self, body: Json) -> Json:
        selected = self._filter(body["filter"])
        return self._update(edge.UpdateOperation.delete_points_by_filter(selected))

    def count(self, body: Json) -> Json:
        return {"count": self.shard.count(edge.CountRequest(**self._arguments(body)))}

    def scroll(self, body: Json) -> Json:
        records, offset = self.shard.scroll(edge.ScrollRequest(**self._arguments(body)))
        return {
            "points": [
                {
                    "id": str(record.id),
                    "payload": record.payload,
                    "vector": record.vector,
                }
                for record in records
            ],
            "next_page_offset": None if offset is None else str(offset),
        }

    def query_batch(self, body: Json) -> list[Json]:
        return [{"points": self._query(search)} for search in body["searches"]]

    def _query(self, search: Json) -> list[Json]:
        arguments = self._arguments(search)
        arguments["query"] = edge.Query.Nearest(search["query"])
        arguments["params"] = edge.SearchParams(**search.get("params", {}))
        return [
            {"id": str(point.id), "score": point.score, "payload": point.payload}
            for point in self.shard.query(edge.QueryRequest(**arguments))
        ]

    def _update(self, operation: edge.UpdateOperation) -> Json:
        self.shard.update(operation)
        return {"operation_id": 0, "status": "completed"}

    def _arguments(self, body: Json) -> Json:
        """The engine names its arguments as REST does, and refuses unknown ones."""
        return {**body, "filter": self._filter(body.get("filter", {}))}

    def _filter(self, clauses: Json) -> edge.Filter:
        translated: Json = {
            clause: [self._condition(condition) for condition in conditions]
            for clause, conditions in clauses.items()
        }
        return edge.Filter(**translated)

    def _condition(self, condition: Json) -> edge.FieldCondition:
        key, match = condition["key"], condition["match"]
        if key not in self.shard.info().payload_schema:
            raise Refusal(400, f'Bad request: Index required but not found for "{key}"')
        if "any" in match:
            return edge.FieldCondition(key, edge.MatchAny(match["any"]))
        return edge.FieldCondition(key, edge.MatchValue(match["value"]))
