"""Problems from Spring's tables. Each state of a spec that we meet is kept as a version."""

from dataclasses import dataclass

from vibegrade.adapters.spring.tables import SpringTables
from vibegrade.adapters.sql.catalog import SqlCatalog
from vibegrade.exam.errors import BadInput
from vibegrade.exam.problem_spec import ProblemSpec
from vibegrade.exam.problems import Problem, ProblemVersion


@dataclass(frozen=True)
class SpringCatalog(SqlCatalog):
    spring: SpringTables

    def problem(self, spec_id: int) -> ProblemVersion:
        """A problem that was PUT under the id takes the place of Spring's."""
        latest = self.latest(spec_id)
        if latest and latest[1] == "api":
            return latest[0]
        if springs := self._springs(spec_id):
            return self.put_problem(spec_id, springs, "spring")
        return super().problem(spec_id)

    def _springs(self, spec_id: int) -> Problem | None:
        spec = self.spring.row("problem_specs", spec_id=spec_id)
        if not spec:
            return None
        title = self.spring.row("problems", id=spec["problem_id"]).get("title")
        title, statement = title or f"Problem {spec_id}", spec["content_md"] or ""
        body = {"title": title, "content_md": statement, "checker_json": spec["checker_json"]}
        try:
            return ProblemSpec.parse(body).to_problem()
        except BadInput as error:
            return Problem(title=title, statement=statement, fault=str(error))
