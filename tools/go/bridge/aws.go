package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// Just the ones that the library uses.
var awsResources = map[string]tokens.Type{
	"autoscaling_group":               "autoscaling/group:Group",
	"eip":                             "ec2/eip:Eip",
	"iam_instance_profile":            "iam/instanceProfile:InstanceProfile",
	"iam_role":                        "iam/role:Role",
	"iam_role_policy":                 "iam/rolePolicy:RolePolicy",
	"iam_role_policy_attachment":      "iam/rolePolicyAttachment:RolePolicyAttachment",
	"instance":                        "ec2/instance:Instance",
	"internet_gateway":                "ec2/internetGateway:InternetGateway",
	"launch_template":                 "ec2/launchTemplate:LaunchTemplate",
	"lb":                              "lb/loadBalancer:LoadBalancer",
	"lb_listener":                     "lb/listener:Listener",
	"lb_target_group":                 "lb/targetGroup:TargetGroup",
	"lb_target_group_attachment":      "lb/targetGroupAttachment:TargetGroupAttachment",
	"nat_gateway":                     "ec2/natGateway:NatGateway",
	"route":                           "ec2/route:Route",
	"route_table":                     "ec2/routeTable:RouteTable",
	"route_table_association":         "ec2/routeTableAssociation:RouteTableAssociation",
	"security_group":                  "ec2/securityGroup:SecurityGroup",
	"ssm_parameter":                   "ssm/parameter:Parameter",
	"subnet":                          "ec2/subnet:Subnet",
	"vpc":                             "ec2/vpc:Vpc",
	"vpc_security_group_egress_rule":  "vpc/securityGroupEgressRule:SecurityGroupEgressRule",
	"vpc_security_group_ingress_rule": "vpc/securityGroupIngressRule:SecurityGroupIngressRule",
}

// mapAWS serves @pulumi/aws 7.
func mapAWS(provider *tfbridge.ProviderInfo) error {
	provider.Version = "7.999.0"
	provider.Resources = map[string]*tfbridge.ResourceInfo{}
	for name, token := range awsResources {
		provider.Resources["aws_"+name] = &tfbridge.ResourceInfo{Tok: "aws:" + token}
	}
	provider.DataSources = map[string]*tfbridge.DataSourceInfo{
		"aws_ami":                {Tok: "aws:ec2/getAmi:getAmi"},
		"aws_availability_zones": {Tok: "aws:index/getAvailabilityZones:getAvailabilityZones"},
	}
	return nil
}
