# A Serverless service needs no workload: ddbcap estimate serverless.yml
service: notes
provider:
  name: aws
  region: ${opt:region, 'eu-west-1'}

custom:
  units: {dev: 5, prod: 400}

resources:
  Resources:
    Notes:
      Type: AWS::DynamoDB::Table
      Properties:
        TableName: ${self:service}-${sls:stage}
        AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
        KeySchema: [{AttributeName: id, KeyType: HASH}]
        ProvisionedThroughput:
          ReadCapacityUnits: ${self:custom.units.${sls:stage}}
          WriteCapacityUnits: ${self:custom.units.${sls:stage}}
