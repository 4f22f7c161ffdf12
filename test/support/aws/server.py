"""server.py PORT: moto, with what it lacks to carry a cluster. cloud.ts is its client.

It adds published images, a metadata service, and addresses for load balancers. It holds instance roles to the actions
of their policies, and notes each request that AWS would refuse although moto takes it.
"""
import base64
import fnmatch
import io
import ipaddress
import json
import logging
import re
import sys

import boto3
from moto.autoscaling.models import AutoScalingBackend
from moto.core import DEFAULT_ACCOUNT_ID as ACCOUNT
from moto.core.responses import ActionResult
from moto.ec2.models import ec2_backends
from moto.ec2.models.amis import Ami, AmiBackend
from moto.ec2.models.launch_templates import LaunchTemplateBackend, LaunchTemplateVersion
from moto.ec2.models.security_groups import SecurityGroupRule
from moto.ec2.responses import EC2Response
from moto.ec2.utils import parse_user_data
from moto.elb.models import ELBBackend
from moto.elbv2.models import ELBv2Backend, elbv2_backends
from moto.iam.models import iam_backends
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import run_simple
from werkzeug.wrappers import Request, Response

PORT = int(sys.argv[1])
SESSION = "a-session-token"
moto = DomainDispatcherApplication(create_backend_app)
faults, role_calls = [], set()


def publish_ubuntu(backend, day):
    ami = f"ami-{day:017}"
    name = f"ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-202701{day:02}"
    backend.amis[ami] = Ami(backend, ami, name=name, owner_id="099720109477", public=True, root_device_type="ebs",
                            architecture="x86_64", creation_date=f"2027-01-{day:02}T00:00:00.000Z")


def with_address(create):
    """Test hosts have no DNS, so a balancer's name is an address that AWS keeps free in its subnet."""
    def wrapper(*args, **kwargs):
        balancer = create(*args, **kwargs)
        balancer.dns_name = str(min(ipaddress.ip_network(subnet.cidr_block) for subnet in balancer.subnets)[3])
        return balancer
    return wrapper


def with_health_check(create):
    """AWS gives a new classic load balancer one, and the cloud controller counts on that."""
    def wrapper(backend, *args, **kwargs):
        balancer = create(backend, *args, **kwargs)
        backend.configure_health_check(balancer.name, 5, 10, 2, 30, "TCP:80")
        return balancer
    return wrapper


def without_own_tags(create):
    """moto copies a template's own tags into what it launches, which then reads as drift."""
    def wrapper(backend, name, description, data, *args):
        data["TagSpecifications"] = [one for one in data.get("TagSpecifications", []) if one["ResourceType"] != "launch-template"]
        return create(backend, name, description, data, *args)
    return wrapper


def with_instances(delete):
    """A forced deletion ends all of a group's instances. moto spares those that are protected."""
    def wrapper(backend, group):
        for state in backend.autoscaling_groups[group].instance_states:
            state.protected_from_scale_in = False
        delete(backend, group)
    return wrapper


AutoScalingBackend.delete_auto_scaling_group = with_instances(AutoScalingBackend.delete_auto_scaling_group)
ELBBackend.create_load_balancer = with_health_check(ELBBackend.create_load_balancer)
LaunchTemplateBackend.create_launch_template = without_own_tags(LaunchTemplateBackend.create_launch_template)
# moto cannot launch from a template's later versions, whose user-data it leaves unparsed.
LaunchTemplateVersion.user_data = property(lambda version: parse_user_data(str(version.data["UserData"])))
SecurityGroupRule.description = property(lambda rule: (rule.ip_range or rule.source_group).get("Description"))
EC2Response.describe_instance_topology = lambda _: ActionResult({"Instances": []})
AmiBackend._load_amis = lambda backend: publish_ubuntu(backend, 1)
ELBv2Backend.create_load_balancer = with_address(ELBv2Backend.create_load_balancer)


def used(backends):
    return list(dict.values(backends[ACCOUNT]))


def instances():
    return [one for backend in used(ec2_backends) for one in backend.all_instances() if one.state == "running"]


def balancers():
    return [one for backend in used(elbv2_backends) for one in backend.load_balancers.values()]


def template_of(instance):
    """moto does not give a group's instances the profile and security groups of their template."""
    group = getattr(instance, "autoscaling_group", None)
    return group.ec2_launch_template.get_version(group.launch_template_version).data if group else {}


def role_of(instance):
    profile = template_of(instance).get("IamInstanceProfile", {}).get("Name")
    profile = profile or next((one.iam_instance_profile.name for one in instance.ec2_backend.iam_instance_profile_associations.values()
                               if one.instance.id == instance.id), None)
    return profile and iam_backends[ACCOUNT]["aws"].get_instance_profile(profile).roles[0]


def metadata(request):
    instance = next((one for one in instances() if one.private_ip == request.remote_addr), None)
    if request.path == "/latest/api/token" and request.method == "PUT":
        return Response(SESSION, headers={"X-aws-ec2-metadata-token-ttl-seconds": "300"})
    if not instance or request.headers.get("X-aws-ec2-metadata-token") != SESSION:
        return Response(status=401)
    keys = {"Code": "Success", "AccessKeyId": instance.id, "SecretAccessKey": "se/cr+et", "Token": "to/ke+n==",
            "Expiration": "2099-01-01T00:00:00Z"}
    found = {
        "meta-data/instance-id": instance.id,
        "meta-data/local-hostname": instance.private_dns_name,
        "meta-data/local-ipv4": instance.private_ip,
        "meta-data/placement/availability-zone": instance.placement.zone,
        "meta-data/iam/security-credentials/": "role",
        "meta-data/iam/security-credentials/role": json.dumps(keys, indent=2, separators=(",", " : ")),
        "dynamic/instance-identity/document": json.dumps({"region": instance.region_name, "instanceId": instance.id}),
    }.get(request.path.removeprefix("/latest/"))
    return Response(found, status=404 if found is None else 200)


def may(instance_id, action):
    """Looks at actions only, not at resources or conditions."""
    role = next((role_of(one) for one in instances() if one.id == instance_id), None)
    statements = [one for text in (role.policies.values() if role else []) for one in json.loads(text)["Statement"]]
    return {one["Effect"] for one in statements if any(fnmatch.fnmatch(action, name) for name in one["Action"])} == {"Allow"}


def objection(action, form):
    """Why AWS would refuse a request."""
    if len(base64.b64decode(form.get("UserData") or form.get("LaunchTemplateData.UserData") or "")) > 16384:
        return "too much user-data"
    if action in ("CreateLoadBalancer", "CreateTargetGroup") and len(form.get("Name", "")) > 32:
        return "the name is too long"
    if action == "DeleteAutoScalingGroup":
        return form.get("ForceDelete") != "true" and "the group may have instances"
    if action == "DeleteSubnet":
        gateways = [one for backend in used(ec2_backends) for one in backend.nat_gateways.values() if one.state != "deleted"]
        users = [one.subnet_id for one in instances() + gateways] + [subnet.id for one in balancers() for subnet in one.subnets]
        return form["SubnetId"] in users and "the subnet is in use"
    if action == "DeleteSecurityGroup":
        users = [group.id for one in instances() for group in one.security_groups]
        users += [group for one in instances() for group in template_of(one).get("SecurityGroupIds", [])]
        users += [group for one in balancers() for group in one.security_groups]
        return form["GroupId"] in users and "the security group is in use"
    if action == "DetachInternetGateway":
        return any(one.public_ip for one in instances()) and "the VPC has public addresses"


def machines():
    def targets(balancer):
        groups = [one for backend in used(elbv2_backends) for one in backend.target_groups.values() if balancer.arn in one.load_balancer_arns]
        return [one.private_ip for one in instances() if any(one.id in group.targets for group in groups)]

    return {
        "instances": [{"id": one.id, "name": one.get_tags() and next(tag["value"] for tag in one.get_tags() if tag["key"] == "Name"),
                       "address": one.private_ip, "publicAddress": one.public_ip, "userData": str(one.user_data)} for one in instances()],
        "balancers": [{"name": one.name, "address": one.dns_name, "targets": targets(one)} for one in balancers()],
    }


def control(request):
    command, body = request.path.removeprefix("/test/"), json.loads(request.get_data())
    if command == "call":
        client = boto3.client(body["service"], body["region"], endpoint_url=f"http://127.0.0.1:{PORT}",
                              aws_access_key_id="test", aws_secret_access_key="test")
        return getattr(client, body["action"])(**body["parameters"])
    if command == "publish":
        return publish_ubuntu(ec2_backends[ACCOUNT][body["region"]], body["day"])
    return machines() if command == "machines" else {"faults": faults, "roleCalls": sorted(role_calls)}


@Request.application
def application(request):
    if request.path.startswith("/latest/"):
        return metadata(request)
    if request.path.startswith("/test/"):
        return Response(json.dumps(control(request), default=str))

    body = request.get_data()
    action = request.form.get("Action") or request.headers.get("X-Amz-Target", "").split(".")[-1]
    signer = re.search(r"Credential=(i-\w+)/\d+/[-\w]+/(\w+)/", request.headers.get("Authorization", ""))
    if signer:
        role_calls.add(f"{signer[2]}:{action}")
        if not may(signer[1], f"{signer[2]}:{action}"):
            faults.append(f"{signer[2]}:{action}: not allowed for {signer[1]}")
            return Response("AccessDenied", status=403)
    if reason := objection(action, request.form):
        faults.append(f"{action}: {reason}")
    request.environ["wsgi.input"] = io.BytesIO(body)
    return moto


logging.getLogger("werkzeug").setLevel(logging.ERROR)
run_simple("0.0.0.0", PORT, application, threaded=True)
