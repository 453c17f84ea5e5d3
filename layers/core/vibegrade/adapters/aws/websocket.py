"""Sending to a client of API Gateway's WebSocket API."""

from dataclasses import dataclass

from botocore.exceptions import ClientError

from vibegrade.adapters.aws.clients import client, error_code, translated


@dataclass(frozen=True)
class Connection:
    api_url: str
    id: str

    def post(self, frame: bytes) -> bool:
        """False if the client has gone."""
        management = client("apigatewaymanagementapi", self.api_url.replace("ws", "http", 1))
        with translated("API Gateway"):
            try:
                management.post_to_connection(ConnectionId=self.id, Data=frame)
            except ClientError as error:
                if error_code(error) == "GoneException":
                    return False
                raise
        return True
