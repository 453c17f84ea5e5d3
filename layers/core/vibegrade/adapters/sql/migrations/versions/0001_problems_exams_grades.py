"""Problem versions, exams and grades."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    schema = op.get_context().version_table_schema
    op.create_table(
        "problem_versions",
        sa.Column("spec_id", sa.BigInteger, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("source", sa.String(16), nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        schema=schema,
    )
    op.create_table(
        "exams",
        sa.Column("exam_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        schema=schema,
    )
    op.create_table(
        "grades",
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
        schema=schema,
    )
    op.create_index("grades_by_exam", "grades", ["exam_id", "submission_id"], schema=schema)
