AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: vibegrade, a grader for AI-assisted coding exams

Parameters:
  Engine:
    Type: String
    Default: gemini
    AllowedValues: [gemini, openai, rules]
    Description: The rules engine needs no model, and its grades are provisional.
  SettingsSecretArn:
    Type: String
    Description: A secret that holds keys and URLs as a JSON object of settings.

Globals:
  Function:
    Runtime: python3.13
    CodeUri: functions/
    MemorySize: 1024
    Timeout: 120
    Layers: [!Ref CoreLayer]
    Environment:
      Variables:
        VIBEGRADE_TABLE: !Ref LiveTable
        VIBEGRADE_BUCKET: !Ref DataBucket
        VIBEGRADE_ENGINE: !Ref Engine
        VIBEGRADE_SECRETS: !Ref SettingsSecretArn

Resources:
  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: layers/core/
      CompatibleRuntimes: [python3.13]

  LiveTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}

  DataBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain

  ApiFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.api.app.handler
      Timeout: 29
      Environment:
        Variables:
          VIBEGRADE_GRADING_ARN: !Ref GradingStateMachine
          VIBEGRADE_SUMMARISE_ARN: !GetAtt SummariseFunction.Arn
          VIBEGRADE_WS_URL: !Sub wss://${ChatSocket}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
      Events:
        Root: {Type: Api, Properties: {Path: /, Method: ANY}}
        Rest: {Type: Api, Properties: {Path: "/{proxy+}", Method: ANY}}
      Policies:
        - StepFunctionsExecutionPolicy: {StateMachineName: !GetAtt GradingStateMachine.Name}
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  FreezeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.freeze.handler
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  ScoreTurnFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.score_turn.handler
      Timeout: 300
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  JudgeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.judge.handler
      Timeout: 300
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  AnalyseFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.analyse.handler
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  ReviewFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.review.handler
      Timeout: 300
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  DebateFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.debate.handler
      Timeout: 300
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  AggregateFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.aggregate.handler
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  RecordFailureFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.record_failure.handler
      Timeout: 60
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  MigrateFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.migrate.handler
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  DeliverFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.steps.deliver.handler
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  SummariseFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.summarise.handler
      Timeout: 300
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  StreamFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.stream.handler
      Timeout: 29
      Environment:
        Variables:
          VIBEGRADE_SUMMARISE_ARN: !GetAtt SummariseFunction.Arn
          VIBEGRADE_WS_URL: !Sub wss://${ChatSocket}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  SweepFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vibegrade_functions.sweep.handler
      Timeout: 300
      Environment:
        Variables:
          VIBEGRADE_GRADING_ARN: !Ref GradingStateMachine
      Events:
        EveryMinute: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref LiveTable}
        - S3CrudPolicy: {BucketName: !Ref DataBucket}
        - AWSSecretsManagerGetSecretValuePolicy: {SecretArn: !Ref SettingsSecretArn}

  ChatSocket:
    Type: AWS::Serverless::WebSocketApi
    Properties:
      RouteSelectionExpression: $request.body.type
      StageName: live
      Routes:
        $connect: {FunctionArn: !GetAtt StreamFunction.Arn}
        $disconnect: {FunctionArn: !GetAtt StreamFunction.Arn}
        $default: {FunctionArn: !GetAtt StreamFunction.Arn}

  GradingStateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachine/grading.asl.json
      DefinitionSubstitutions:
        FreezeArn: !GetAtt FreezeFunction.Arn
        ScoreTurnArn: !GetAtt ScoreTurnFunction.Arn
        JudgeArn: !GetAtt JudgeFunction.Arn
        AnalyseArn: !GetAtt AnalyseFunction.Arn
        ReviewArn: !GetAtt ReviewFunction.Arn
        DebateArn: !GetAtt DebateFunction.Arn
        AggregateArn: !GetAtt AggregateFunction.Arn
        DeliverArn: !GetAtt DeliverFunction.Arn
        RecordFailureArn: !GetAtt RecordFailureFunction.Arn
      Policies:
        - LambdaInvokePolicy: {FunctionName: !Ref FreezeFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref ScoreTurnFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref JudgeFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref AnalyseFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref ReviewFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref DebateFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref AggregateFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref RecordFailureFunction}
        - LambdaInvokePolicy: {FunctionName: !Ref DeliverFunction}
