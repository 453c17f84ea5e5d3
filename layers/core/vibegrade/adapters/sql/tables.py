"""Our tables. Documents are JSON kept as text, because jsonb cannot hold every string."""

import sqlalchemy as sa

SCHEMA = "vibegrade"
metadata = sa.MetaData(schema=SCHEMA)

problem_versions = sa.Table(
    "problem_versions",
    metadata,
    sa.Column("spec_id", sa.BigInteger, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("source", sa.String(16), nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
)

exams = sa.Table(
    "exams",
    metadata,
    sa.Column("exam_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)

grades = sa.Table(
    "grades",
    metadata,
    sa.Column("submission_id", sa.BigInteger, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("exam_id", sa.BigInteger, nullable=False),
    sa.Column("participant_id", sa.BigInteger, nullable=False),
    sa.Column("spec_id", sa.BigInteger, nullable=False),
    sa.Column("total_score", sa.Float, nullable=False),
    sa.Column("letter", sa.String(1), nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("transcript", sa.Text, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    sa.Index("grades_by_exam", "exam_id", "submission_id"),
)
