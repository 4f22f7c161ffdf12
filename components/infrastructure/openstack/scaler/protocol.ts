import { parse } from "protobufjs";

/** The part of cluster-autoscaler's `externalgrpc` protocol that the scaler serves, and of a Kubernetes Node. */
const DEFINITIONS = `
syntax = "proto3";
package clusterautoscaler.cloudprovider.v1.externalgrpc;

service CloudProvider {
    rpc Refresh(Empty) returns (Empty);
    rpc Cleanup(Empty) returns (Empty);
    rpc GPULabel(Empty) returns (Label);
    rpc GetAvailableGPUTypes(Empty) returns (Empty);
    rpc NodeGroups(Empty) returns (Groups);
    rpc NodeGroupForNode(OneNode) returns (OneGroup);
    rpc NodeGroupTargetSize(GroupId) returns (Size);
    rpc NodeGroupIncreaseSize(Resize) returns (Empty);
    rpc NodeGroupDecreaseTargetSize(Resize) returns (Empty);
    rpc NodeGroupDeleteNodes(Removal) returns (Empty);
    rpc NodeGroupNodes(GroupId) returns (Instances);
    rpc NodeGroupTemplateNodeInfo(GroupId) returns (Template);
}

message Empty {}
message Label { string label = 1; }
message Group { string id = 1; int32 minSize = 2; int32 maxSize = 3; }
message Groups { repeated Group nodeGroups = 1; }
message OneGroup { Group nodeGroup = 1; }
message GroupId { string id = 1; }
message NodeRef { string providerID = 1; }
message OneNode { NodeRef node = 1; }
message Size { int32 targetSize = 1; }
message Resize { int32 delta = 1; string id = 2; }
message Removal { repeated NodeRef nodes = 1; string id = 2; }

enum State { unspecified = 0; running = 1; creating = 2; deleting = 3; }
enum ErrorClass { none = 0; outOfResources = 1; other = 99; }
message ErrorInfo { string errorCode = 1; string errorMessage = 2; ErrorClass instanceErrorClass = 3; }
message Status { State instanceState = 1; ErrorInfo errorInfo = 2; }
message Instance { string id = 1; Status status = 2; }
message Instances { repeated Instance instances = 1; }

// Up to 1.34.1 the autoscaler reads only the first, and from 1.35 only the second, as bytes. Both are encoded alike.
message Template { Node nodeInfo = 1; Node nodeBytes = 2; }
message Node { Metadata metadata = 1; NodeSpec spec = 2; NodeStatus status = 3; }
message Metadata { string name = 1; map<string, string> labels = 11; }
message NodeSpec { repeated Taint taints = 5; }
message Taint { string key = 1; string value = 2; string effect = 3; }
message NodeStatus {
    map<string, Quantity> capacity = 1;
    map<string, Quantity> allocatable = 2;
    repeated Condition conditions = 4;
}
message Quantity { string amount = 1; }
message Condition { string type = 1; string status = 2; }
`;

export const CLOUD_PROVIDER = parse(DEFINITIONS).root.resolveAll().lookupService("CloudProvider");
