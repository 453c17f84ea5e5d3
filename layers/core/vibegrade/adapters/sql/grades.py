"""Grades, in SQL. Rows are only ever added."""

from dataclasses import dataclass

import sqlalchemy as sa

from vibegrade.adapters.sql.database import Database
from vibegrade.adapters.sql.tables import grades
from vibegrade.adapters.stored_format import FORMAT, load
from vibegrade.grading.grade import Grade, Transcript


@dataclass(frozen=True)
class SqlGrades:
    database: Database

    def add(self, grade: Grade, transcript: Transcript) -> None:
        submission = grade.submission
        insert = self.database.insert(grades).values(
            submission_id=submission.id,
            version=grade.version,
            exam_id=submission.exam_id,
            participant_id=submission.participant_id,
            spec_id=submission.spec_id,
            total_score=grade.scores.total_score,
            letter=grade.scores.grade,
            format=FORMAT,
            document=grade.model_dump_json(),
            transcript=transcript.model_dump_json(),
            created_at=grade.graded_at,
        )
        with self.database.transaction() as connection:
            connection.execute(insert.on_conflict_do_nothing())

    def latest(self, submission_id: int) -> Grade | None:
        query = (
            sa.select(grades.c.document, grades.c.format)
            .where(grades.c.submission_id == submission_id)
            .order_by(grades.c.version.desc())
            .limit(1)
        )
        with self.database.transaction() as connection:
            row = connection.execute(query).first()
        return load(Grade, row.document, row.format) if row else None
