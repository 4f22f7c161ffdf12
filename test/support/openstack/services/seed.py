"""seed.py identity|cloud: what a cloud's operator has set up before a tenant arrives."""
import sys
import openstack

cloud = openstack.connect(auth_url="http://127.0.0.1:5000/v3", username="admin", password="test", project_name="admin",
                          user_domain_id="default", project_domain_id="default", interface="internal")
ENDPOINTS = {"image": "9292", "placement": "8778", "network": "9696", "compute": "8774/v2.1", "load-balancer": "9876",
             "volumev3": "8776/v3/%(project_id)s"}


def identity():
    keystone = cloud.identity
    keystone.create_role(name="load-balancer_member")
    project = keystone.create_project(name="service", domain_id="default")
    user = keystone.create_user(name="service", password="test", domain_id="default")
    for role in ("admin", "service"):
        keystone.assign_project_role_to_user(project, user, keystone.find_role(role))
    for kind, tail in ENDPOINTS.items():
        service = keystone.create_service(type=kind, name=kind)
        for interface in ("public", "internal"):
            keystone.create_endpoint(service_id=service.id, interface=interface, region_id="RegionOne",
                                     url=f"http://192.0.2.10:{tail}")


def resources():
    cloud.compute.create_flavor(id="small", name="small", vcpus=2, ram=4096, disk=20)
    cloud.compute.create_flavor(name="large", vcpus=4, ram=8192, disk=20)
    public = cloud.network.create_network(name="public", is_router_external=True, provider_network_type="flat",
                                          provider_physical_network="public")
    cloud.network.create_subnet(network_id=public.id, ip_version=4, cidr="203.0.113.0/24", is_dhcp_enabled=False)
    for name in ("ubuntu", "amphora"):
        cloud.image.create_image(name=name, data=bytes(1 << 20), disk_format="raw", container_format="bare",
                                 visibility="public", tags=[name], allow_duplicates=True)
    management = cloud.network.create_network(name="lb-mgmt", project_id=cloud.identity.find_project("service").id)
    cloud.network.create_subnet(network_id=management.id, project_id=management.project_id, ip_version=4,
                                cidr="198.51.100.0/24")
    print(f"[controller_worker]\namp_boot_network_list = {management.id}")


{"identity": identity, "cloud": resources}[sys.argv[1]]()
