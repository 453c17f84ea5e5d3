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
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        schema=schema,
    )
    op.create_table(
        "transcripts",
        sa.Column("submission_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        schema=schema,
    )
    op.create_table(
        "audit_log",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("submission_id", sa.BigInteger, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Index("audit_log_by_submission", "submission_id"),
        schema=schema,
    )
    op.create_table(
        "results",
        sa.Column("submission_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("exam_id", sa.BigInteger, nullable=False),
        sa.Column("participant_id", sa.BigInteger, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("total_score", sa.Double),
        sa.Column("flagged", sa.Boolean, nullable=False),
        sa.Column("appealed", sa.Boolean, nullable=False),
        sa.Column("overridden", sa.Boolean, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("tally", sa.Text, nullable=False),
        sa.Index("results_by_exam", "exam_id", "total_score"),
        sa.Index("results_by_participant", "participant_id"),
        schema=schema,
    )
    _forbid_updates(schema, "grades", "transcripts", "audit_log")


def _forbid_updates(schema: str | None, *tables: str) -> None:
    if schema:
        op.execute(
            f"CREATE FUNCTION {schema}.append_only() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE 'The table is append-only'; END $$"
        )
    for table in tables:
        action = (
            f"{schema}.{table} EXECUTE FUNCTION {schema}.append_only()"
            if schema
            else f"{table} BEGIN SELECT RAISE(ABORT, 'The table is append-only'); END"
        )
        op.execute(f"CREATE TRIGGER {table}_append_only BEFORE UPDATE ON {action}")
